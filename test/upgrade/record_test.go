package upgrade

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/api/v1alpha1"
	celfedfleet "github.com/celfed/celfed/internal/fleet"
	"github.com/celfed/celfed/internal/sandbox"
)

var (
	record  = flag.String("record", "", "the absolute path of a released celfed, with which to record -release")
	release = flag.String("release", "", "the folder in testdata/upgrade to record, which has the scenario")
)

// TestRecord plays a scenario with a released binary, and saves what the clusters then store.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("give -record and -release to make a recording")
	}
	if *release == "" || !filepath.IsAbs(*record) {
		t.Fatal("-record needs an absolute path, and -release")
	}
	dir, err := filepath.Abs(filepath.Join(recordings, *release))
	must(t, err)
	// A program's name is its default field manager.
	celfed := filepath.Join(t.TempDir(), "celfed")
	must(t, os.Symlink(*record, celfed))

	saved := t.Run("the scenario is played", func(t *testing.T) {
		f := newFleet(t, celfed)
		builtIn := map[string]map[string]bool{}
		for _, cluster := range clusters {
			builtIn[cluster] = f.keys(t, cluster)
		}
		f.play(t, filepath.Join(dir, "scenario"))
		for _, cluster := range clusters {
			f.save(t, dir, cluster, builtIn[cluster])
		}
	})
	if !saved {
		return
	}
	t.Run("the release finds nothing to do on the recording", func(t *testing.T) {
		f := newFleet(t, celfed)
		f.load(t, dir)
		f.startHub(t)
		f.startAgent(t, celfed)
		f.settle(t)
		for _, cluster := range clusters {
			writes, err := f.plane.Server(cluster).Writes()
			must(t, err)
			for _, w := range writes {
				if w.User == sandbox.CelfedUserOn(cluster) && w.Namespace != marker && (cluster != hub || decided.MatchString(w.Resource)) {
					t.Errorf("%s: %s %s %s/%s", cluster, w.Verb, w.Resource, w.Namespace, w.Name)
				}
			}
		}
	})
}

// decided leaves out Works, since a mere restart of the hub can write that of a removed Job.
var decided = regexp.MustCompile(`^(placements|overrides)(/status)?$`)

func (f *fleet) play(t *testing.T, scenario string) {
	f.startHub(t)
	f.run(t, "celfed join "+pushed)
	f.run(t, "celfed join "+pulled+" --mode pull")
	f.startAgent(t, f.celfed)

	steps, err := os.ReadFile(filepath.Join(scenario, "steps.txt"))
	must(t, err)
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(steps)), "\n\n") {
		for line := range strings.Lines(paragraph) {
			if !strings.HasPrefix(line, "#") {
				f.run(t, strings.ReplaceAll(line, " -f ", " -f "+scenario+"/"))
			}
		}
		f.settle(t)
	}
}

func (f *fleet) keys(t *testing.T, cluster string) map[string]bool {
	found, err := f.etcd.Get(t.Context(), prefixOf(cluster), clientv3.WithPrefix(), clientv3.WithKeysOnly())
	must(t, err)
	keys := map[string]bool{}
	for _, pair := range found.Kvs {
		keys[strings.TrimPrefix(string(pair.Key), prefixOf(cluster))] = true
	}
	return keys
}

// noise matches the keys of what an API server makes for itself, of what a hub gives up when it
// stops, and of what it only publishes for other tools.
var noise = regexp.MustCompile(`^(events|apiregistration\.k8s\.io|flowschemas|prioritylevelconfigurations|ipaddresses|leases/celfed-system)/|/kube-system/|^services/\w+/default/|openreports\.io|multicluster\.x-k8s\.io`)

// save writes CLUSTER.yaml, and for the hub crds.yaml.
func (f *fleet) save(t *testing.T, dir, cluster string, builtIn map[string]bool) {
	files := map[string]map[string]any{cluster: {}}
	for key := range f.keys(t, cluster) {
		// The UID of kube-system is the ID of a hub, and of a member.
		if builtIn[key] && key != "namespaces/kube-system" || noise.MatchString(key) {
			continue
		}
		object, file := f.stored(t, cluster, key)[key], cluster
		switch {
		case holds(object, corev1.TLSPrivateKeyKey):
			continue
		case holds(object, celfedfleet.TokenKey):
			delete(object.Object, "data") // load issues another
		case object.GetKind() == "CustomResourceDefinition":
			file = crds
			dropStrings(object.Object, "description")
		}
		dropStrings(object.Object, "caBundle")
		if files[file] == nil {
			files[file] = map[string]any{}
		}
		files[file][key] = object.Object
	}
	for file, content := range files {
		text := format(t, content)
		for placeholder, address := range f.addresses() {
			text = strings.ReplaceAll(text, address, placeholder)
		}
		header := fmt.Sprintf("# What celfed %s left in etcd, by key. Recorded by test/upgrade: do not edit.\n", *release)
		must(t, os.WriteFile(filepath.Join(dir, file+".yaml"), []byte(header+text), 0o644))
	}
}

// holds reports whether an object is one of celfed's own Secrets, and has a key.
func holds(object *unstructured.Unstructured, key string) bool {
	_, found, _ := unstructured.NestedString(object.Object, "data", key)
	return found && object.GetKind() == "Secret" && v1alpha1.IsReservedNamespace(object.GetNamespace())
}

// dropStrings removes a field at every depth, where it is a string and so no schema's property.
func dropStrings(value any, field string) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(name string, below any) bool {
			dropStrings(below, field)
			_, isString := below.(string)
			return isString && name == field
		})
	case []any:
		for _, item := range value {
			dropStrings(item, field)
		}
	}
}

func format(t *testing.T, content map[string]any) string {
	var root yaml.Node
	must(t, root.Encode(content))
	fold(&root)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	must(t, encoder.Encode(&root))
	return text.String()
}

// fold puts on one line what is short, and what only a server reads. It returns the node's length on one line.
func fold(node *yaml.Node) (length int) {
	const width = 110
	length = len(node.Value) + 2
	for i, child := range node.Content {
		length += fold(child)
		switch {
		case node.Kind != yaml.MappingNode || i%2 == 0:
		case node.Content[i-1].Value == "managedFields":
			for _, entry := range child.Content {
				entry.Style = yaml.FlowStyle
			}
		case node.Content[i-1].Value == "openAPIV3Schema":
			child.Style = yaml.FlowStyle
		}
	}
	if node.Kind != yaml.ScalarNode && length <= width {
		node.Style = yaml.FlowStyle
	}
	return length
}
