package truncate

import "testing"

func TestMessage(t *testing.T) {
	for text, want := range map[string]string{
		"12345678":  "12345678",
		"123456789": "12345…",
		"1234é6789": "1234…",
		"12\xff34":  "1234",
	} {
		if got := Message(text, 8); got != want {
			t.Errorf("Message(%q, 8) = %q, want %q", text, got, want)
		}
	}
}
