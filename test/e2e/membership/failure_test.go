package membership

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/fleet/membership"
	"github.com/celfed/celfed/internal/sandbox/controlplane"
	"github.com/celfed/celfed/test/harness"
)

// fault breaks one write of those that go through it, to whichever cluster.
type fault struct {
	at        int32
	afterward bool // the server makes the write, and its answer is lost
	writes    atomic.Int32
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (f *fault) on(server *controlplane.Server) *rest.Config {
	config := server.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			changes := r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") && !strings.HasSuffix(r.URL.Path, "reviews")
			if !changes || f.writes.Add(1) != f.at {
				return next.RoundTrip(r)
			}
			if f.afterward {
				if response, err := next.RoundTrip(r); err == nil {
					response.Body.Close()
				}
			}
			return nil, errors.New("the line is dead")
		})
	})
	return config
}

// failEachStep runs a join with each of its writes failing in turn, and returns how many it has.
// Each write is tried with each of the fault's values for afterward.
func (o *operator) failEachStep(afterwards []bool, options func(step int32) membership.JoinOptions, check func(membership.JoinOptions)) int32 {
	o.t.Helper()
	for step := int32(1); ; step++ {
		for _, afterward := range afterwards {
			f, opts := &fault{at: step, afterward: afterward}, options(2*step+map[bool]int32{true: 1}[afterward])
			_, err := membership.Join(o.ctx, f.on(fleet.Hub), f.on(fleet.Server(spare)), opts)
			if f.writes.Load() < step {
				o.Must(err)
				o.celfed("leave", opts.Name, "--member-context", spare, "--keep")
				return step - 1
			}
			if err == nil || !strings.HasSuffix(err.Error(), "everything is as it was before") {
				o.t.Fatalf("with write %d failing: %v", step, err)
			}
			check(opts)
		}
	}
}

func TestAJoinThatFailsAtAnyStepLeavesNothing(t *testing.T) {
	for mode, wantSteps := range map[v1alpha1.MemberMode]int32{v1alpha1.ModePush: 11, v1alpha1.ModePull: 17} {
		t.Run(string(mode), func(t *testing.T) {
			o := begin(t)
			// A new name each time spares the wait for the last one's namespace to go.
			options := func(attempt int32) membership.JoinOptions {
				return membership.JoinOptions{Name: fmt.Sprint(strings.ToLower(string(mode)), "-", attempt), Mode: mode}
			}
			// A write that was made all the same is the harder case. The next test has the other, for every verb.
			steps := o.failEachStep([]bool{true}, options, func(opts membership.JoinOptions) {
				if left := o.Now(o.traces(opts.Name)); left != "" {
					t.Errorf("%s left %s", opts.Name, left)
				}
			})
			if steps != wantSteps {
				t.Errorf("a join has %d steps, want %d", steps, wantSteps)
			}
		})
	}
}

func TestAFailedSecondJoinRestoresTheFirst(t *testing.T) {
	o := begin(t)
	o.join("push", "--label", "tier=one")
	snapshot := func() string {
		return strings.Join([]string{
			o.Now(o.traces(spare)),
			o.Now(o.Hub("membercluster/spare", "{.metadata.labels} {.spec}")),
			o.Now(o.In("celfed-system").Hub("secret/celfed-member-spare", "{.metadata.annotations} {.data}")),
			o.Now(o.On(spare, "clusterrole/celfed-member-spare", "{.rules}")),
		}, "\n")
	}
	before := snapshot()
	narrower := func(int32) membership.JoinOptions {
		return membership.JoinOptions{
			Name: spare, Labels: map[string]string{"tier": "two", "new": "yes"},
			Namespaces: []string{"default"}, Types: []string{"configmaps"}, TokenLifetime: 2 * membership.DefaultTokenLifetime,
		}
	}
	steps := o.failEachStep([]bool{false, true}, narrower, func(membership.JoinOptions) {
		if snapshot() != before {
			t.Fatalf("the membership has changed from:\n%s", before)
		}
	})
	if steps != 6 {
		t.Errorf("the second join has %d steps, want 6", steps)
	}
}

// closedAddress is one on loopback where a listener of this test's has just been.
func closedAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	return "https://" + listener.Addr().String()
}

func TestAJoinIsUndoneIfTheHubCannotReachTheMember(t *testing.T) {
	o := begin(t)
	output, exit := o.Celfed("join", "hidden", "--member-context", spare, "--member-server", closedAddress(t), "--timeout", "2s")
	o.expect(output, "hidden is not Ready after 2s", "everything is as it was before")
	if left := o.Now(o.traces("hidden")); exit != 1 || left != "" {
		t.Errorf("exit status %d; left %q", exit, left)
	}
}

func TestBadInputGivesOneSentenceAndChangesNothing(t *testing.T) {
	o := begin(t)
	expired, down, untrusted := fleet.Server(spare).Config(), fleet.Server(spare).Config(), fleet.Server(spare).Config()
	expired.BearerToken, down.Host, untrusted.CAData = "expired", closedAddress(t), fleet.Hub.Config().CAData
	reader, err := fleet.Server(spare).User("reader")
	o.Must(err)
	o.ApplyOn(spare,
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]}",
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: reader},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}, subjects: [{kind: User, name: reader}]}`)
	mute, err := net.Listen("tcp", "127.0.0.1:0") // it accepts nothing, and so answers nothing
	o.Must(err)
	defer mute.Close()
	silent := &rest.Config{Host: "https://" + mute.Addr().String(), BearerToken: "any"}
	others := filepath.Join(t.TempDir(), "kubeconfig")
	o.Must(controlplane.WriteKubeconfig(others, "expired", map[string]*rest.Config{"expired": expired, "down": down, "silent": silent, "untrusted": untrusted, "reader": reader}))

	for command, want := range map[string]string{
		"join Bad_Name":              "cannot be a member's name",
		"join new":                   `no context "new"`,
		"join new --context nowhere": "nowhere",
		"join new --member-context steady --context spare":             "is not a celfed hub",
		"join new --member-context hub":                                "is the hub itself",
		"join new --member-context steady":                             "is already the member steady",
		"join steady --member-context spare":                           "the name steady belongs to another cluster",
		"join steady --mode push":                                      "steady is in pull mode",
		"join new --member-context spare --types gadgets":              `serves no type "gadgets"`,
		"join new --member-context spare --label a=b/c":                "cannot be part of a label",
		"join new --member-context spare --member-server x":            "must be a URL",
		"join new --member-context spare --namespaces kube-system":     "nothing is ever placed",
		"join new --member-kubeconfig FILE":                            "rejects the credentials; they may have expired",
		"join new --member-kubeconfig FILE --member-context down":      "connection refused",
		"join new --member-kubeconfig FILE --member-context silent":    "does not answer in time",
		"join new --member-kubeconfig FILE --member-context untrusted": "not signed by the given CA",
		"join new --member-kubeconfig FILE --member-context reader":    "may not issue tokens",
		"leave steady --member-context spare":                          "the name steady belongs to another cluster",
		"leave steady --member-kubeconfig FILE --member-context down":  "--force removes a member that is gone",
		"leave new --force":                                            `no member "new"`,
		"cordon new":                                                   `no member "new"`,
		"sync-crds steady --groups [":                                  "is not an API group",
		"status --context spare":                                       "is not a celfed hub",
	} {
		output, exit := o.Celfed(strings.Fields(strings.ReplaceAll(command, "FILE", others))...)
		if exit != 2 || strings.Count(output, "\n") != 1 || !strings.Contains(output, want) {
			t.Errorf("%s: exit status %d, want 2 and one line with %q:\n%s", command, exit, want, output)
		}
	}
	if left := o.Now(o.traces("new")); left != "" {
		t.Errorf("left %s", left)
	}
	o.Eventually(o.Hub("membercluster/steady", "{.spec.mode} {.spec.paused}"+harness.Condition("Joined")), "Pull True")
}
