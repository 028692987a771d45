package imageref

import (
	"strings"
	"testing"
)

func TestParseAndMove(t *testing.T) {
	sha256, sha512 := "sha256:"+strings.Repeat("a", 64), "sha512:"+strings.Repeat("a", 128)
	for text, want := range map[string]struct{ normal, moved string }{
		"redis":                         {"docker.io/library/redis:latest", "m.example/eu/redis"},
		"docker.io/redis":               {"docker.io/library/redis:latest", "m.example/eu/redis"},
		"index.docker.io/library/redis": {"docker.io/library/redis:latest", "m.example/eu/library/redis"},
		"library/redis:7":               {"docker.io/library/redis:7", "m.example/eu/library/redis:7"},
		"team/app@" + sha256:            {"docker.io/team/app@" + sha256, "m.example/eu/team/app@" + sha256},
		"a.example/app:1@" + sha512:     {"a.example/app:1@" + sha512, "m.example/eu/app:1@" + sha512},
		"a.example/a.example/app":       {"a.example/a.example/app:latest", "m.example/eu/a.example/app"},
		"localhost/app":                 {"localhost/app:latest", "m.example/eu/app"},
		"localhost:5000":                {"docker.io/library/localhost:5000", "m.example/eu/localhost:5000"},
		"[::1]:5000/app":                {"[::1]:5000/app:latest", "m.example/eu/app"},
		"Registry/app":                  {"Registry/app:latest", "m.example/eu/app"},
		"m.example/eu/app":              {"m.example/eu/app:latest", "m.example/eu/app"},
		"IMAGE":                         {"", "IMAGE"},
		"https://a.example/app":         {"", "https://a.example/app"},
		"app@sha256:00":                 {"", "m.example/eu/app@sha256:00"},
		"":                              {},
	} {
		parsed, err := Parse(text)
		if (err != nil) != (want.normal == "") || err == nil && parsed.String() != want.normal {
			t.Errorf("Parse(%q) = %v, %v; want %q", text, parsed, err, want.normal)
		}
		if got := Move(text, "m.example/eu"); got != want.moved {
			t.Errorf("Move(%q) = %q, want %q", text, got, want.moved)
		}
	}
}
