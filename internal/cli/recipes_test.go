package cli

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/celfed/celfed/internal/cli/output"
)

func TestTenantRecipesAreValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/guides/tenants/choose-clusters.md")
	if err != nil {
		t.Fatal(err)
	}
	recipes := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(recipes) == 0 {
		t.Fatal("the page has no recipes")
	}
	for _, recipe := range recipes {
		var printed bytes.Buffer
		streams := Streams{In: strings.NewReader(recipe[1]), Out: &printed, Err: &printed}
		if Run(t.Context(), []string{"celfed", "plan", "--strict", "-"}, streams) == output.ExitBadInput {
			t.Errorf("%s\n%s", recipe[1], &printed)
		}
	}
}
