package fleet

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
)

// secretPart is what keeps strangers from calling a celfed's webhook.
var secretPart = regexp.MustCompile(`/key-[0-9a-f]{32}/`)

// HideWebhookPaths is for rest.Config.Wrap. An API server's error quotes the URL of a webhook that it
// failed to call, and errors end up in logs, statuses and Events. Members can have a celfed of their own.
func HideWebhookPaths(next http.RoundTripper) http.RoundTripper { return pathHider{next} }

type pathHider struct{ next http.RoundTripper }

// WrappedRoundTripper lets client-go find the connections.
func (h pathHider) WrappedRoundTripper() http.RoundTripper { return h.next }

func (h pathHider) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := h.next.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusInternalServerError {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	// Of the same length, so that protobuf still decodes.
	response.Body = io.NopCloser(bytes.NewReader(secretPart.ReplaceAll(body, []byte("/key-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx/"))))
	return response, nil
}
