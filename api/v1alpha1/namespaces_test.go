package v1alpha1_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/celfed/celfed/api/v1alpha1"
)

func TestEveryMemberHasAValidAnnotationOfItsOwn(t *testing.T) {
	members := map[string]string{}
	for _, length := range []int{1, 52, 53, 54, 252} {
		for _, last := range []string{"a", "b"} {
			member := strings.Repeat("x", length) + last
			key := v1alpha1.TakeOverAnnotation(member)
			if problems := validation.IsQualifiedName(key); len(problems) > 0 || members[key] != "" {
				t.Errorf("%s gets %s, as does %q: %v", member, key, members[key], problems)
			}
			members[key] = member
		}
	}
}
