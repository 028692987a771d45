package admission

import (
	"strings"
	"testing"

	"k8s.io/apiserver/pkg/authorization/authorizerfactory"

	"github.com/celfed/celfed/policies"
)

// A kind that checkSpec has no case for would let its authors borrow celfed's rights.
func TestEveryDelegatedKindAsksForPermissions(t *testing.T) {
	h := handlerFor(t)
	h.hub.Authorizer = authorizerfactory.NewAlwaysDenyAuthorizer()
	for _, kind := range policies.Kinds() {
		if !kind.Has(policies.Delegated) {
			continue
		}
		got := verdict(t, post(h, CheckIntent, strings.NewReader(ownReview(kind.Kind, `{}`))))
		if got.Allowed || !strings.Contains(got.Result.Message, `"tenant" may not`) {
			t.Errorf("%s: got %+v", kind.Kind, got.Result)
		}
	}
}
