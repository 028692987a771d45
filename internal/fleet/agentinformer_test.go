package fleet

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"k8s.io/client-go/rest"

	"github.com/celfed/celfed/api/v1alpha1"
)

func TestAnAgentsInformerExcusesOnlyAnOldRole(t *testing.T) {
	roleless, err := hub.User("old-agent")
	must(t, err)
	for name, c := range map[string]struct {
		config *rest.Config
		want   string
	}{
		"a role without the kind":   {roleless, `"msg"="join again"`},
		"a server without the kind": {member.Config(), `"error"="failed to list`},
	} {
		t.Run(name, func(t *testing.T) {
			server, err := NewClient(c.config)
			must(t, err)
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			defer stop()
			ctx, logged := context.WithCancelCause(ctx)
			defer logged(nil)
			log := funcr.New(func(_, line string) { logged(errors.New(line)) }, funcr.Options{})
			NewAgentInformer(server, Namespace("edge"), &v1alpha1.Mirror{}, &v1alpha1.MirrorList{}, "join again").RunWithContext(logr.NewContext(ctx, log))
			if first := context.Cause(ctx).Error(); !strings.Contains(first, c.want) {
				t.Errorf("the log begins with %s, want %s", first, c.want)
			}
		})
	}
}
