package admission

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	kjson "sigs.k8s.io/json"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/policies"
)

const (
	// maxReviewBytes holds two objects at the API server's own limit of 3 MiB, and the rest of a review.
	maxReviewBytes = 7 << 20
	// maxPooledBytes keeps a rare large review from pinning its buffer.
	maxPooledBytes = 256 << 10
)

var (
	reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}
	operations = []v1alpha1.Operation{v1alpha1.OperationCreate, v1alpha1.OperationUpdate, v1alpha1.OperationDelete, v1alpha1.OperationConnect}
	buffers    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

func takeBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

func releaseBuffer(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooledBytes {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// wireRequest is an AdmissionRequest whose objects are decoded in the same pass as the rest of it.
type wireRequest struct {
	UID         types.UID                   `json:"uid"`
	Kind        metav1.GroupVersionKind     `json:"kind"`
	Resource    metav1.GroupVersionResource `json:"resource"`
	SubResource string                      `json:"subResource"`
	Name        string                      `json:"name"`
	Namespace   string                      `json:"namespace"`
	Operation   v1alpha1.Operation          `json:"operation"`
	UserInfo    authenticationv1.UserInfo   `json:"userInfo"`
	Object      map[string]any              `json:"object"`
	OldObject   map[string]any              `json:"oldObject"`
	DryRun      bool                        `json:"dryRun"`
	Options     runtime.RawExtension        `json:"options"`
}

func (r *wireRequest) decoded() Request {
	if r.Operation == v1alpha1.OperationConnect {
		name := r.Name
		if _, bare, _, valid := utilnet.SplitSchemeNamePort(name); valid && r.SubResource == "proxy" {
			name = bare
		}
		r.Object["metadata"] = map[string]any{"namespace": r.Namespace, "name": name} // as policies.Request.Connect has it
	}
	return Request{
		Request: policies.Request{
			Operation: r.Operation, Resource: schema.GroupVersionResource(r.Resource), SubResource: r.SubResource,
			Object: wrap(r.Object), OldObject: wrap(r.OldObject), User: r.UserInfo, DryRun: r.DryRun, Options: r.Options,
		},
		key: policies.Key{Group: r.Kind.Group, Kind: r.Kind.Kind, Namespace: r.Namespace, Name: r.Name},
	}
}

func wrap(content map[string]any) *unstructured.Unstructured {
	if content == nil {
		return nil
	}
	return &unstructured.Unstructured{Object: content}
}

// refusal says why an HTTP request is not a review.
type refusal struct {
	code    int
	message string
}

func readRequest(w http.ResponseWriter, req *http.Request) (*wireRequest, *refusal) {
	if req.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, &refusal{http.StatusMethodNotAllowed, "an AdmissionReview is sent with POST"}
	}
	tooLarge := func() *refusal {
		return &refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the AdmissionReview is larger than %d MiB", maxReviewBytes>>20)}
	}
	if req.ContentLength > maxReviewBytes {
		return nil, tooLarge()
	}
	body := takeBuffer()
	defer releaseBuffer(body)
	if _, err := body.ReadFrom(http.MaxBytesReader(w, req.Body, maxReviewBytes)); err != nil {
		if _, exceeded := errors.AsType[*http.MaxBytesError](err); exceeded {
			return nil, tooLarge()
		}
		return nil, &refusal{http.StatusBadRequest, "reading the AdmissionReview: " + err.Error()}
	}
	decoded, err := decodeRequest(body.Bytes())
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, "malformed AdmissionReview: " + err.Error()}
	}
	return decoded, nil
}

// beforeCallerGivesUp leaves a tenth of the API server's timeout for the answer. Of a call that times out
// it shows the author the URL, which may be secret; of an error, only the text.
func beforeCallerGivesUp(req *http.Request) (context.Context, context.CancelFunc) {
	timeout, err := time.ParseDuration(req.URL.Query().Get("timeout"))
	if err != nil {
		return req.Context(), func() {}
	}
	return context.WithTimeout(req.Context(), timeout-timeout/10)
}

func decodeRequest(data []byte) (*wireRequest, error) {
	var envelope struct {
		metav1.TypeMeta `json:",inline"`
		Request         *wireRequest `json:"request"`
	}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &envelope); err != nil {
		return nil, err
	}
	r := envelope.Request
	switch {
	case envelope.TypeMeta != reviewType:
		return nil, fmt.Errorf("want apiVersion %s and kind %s", reviewType.APIVersion, reviewType.Kind)
	case r == nil:
		return nil, errors.New("request is missing")
	case r.UID == "":
		return nil, errors.New("request.uid is missing")
	case !slices.Contains(operations, r.Operation):
		return nil, errors.New("request.operation is not CREATE, UPDATE, DELETE or CONNECT")
	case r.Object == nil && r.Operation != v1alpha1.OperationDelete:
		return nil, errors.New("request.object is missing")
	case r.OldObject == nil && r.Operation != v1alpha1.OperationCreate && r.Operation != v1alpha1.OperationConnect:
		return nil, errors.New("request.oldObject is missing")
	}
	return r, nil
}

func writeResponse(w http.ResponseWriter, response *admissionv1.AdmissionResponse) {
	body := takeBuffer()
	defer releaseBuffer(body)
	_ = json.NewEncoder(body).Encode(&admissionv1.AdmissionReview{TypeMeta: reviewType, Response: response}) // it always encodes
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(body.Len())) // or a long answer goes in chunks, with a write more
	_, _ = w.Write(body.Bytes())                               // a failure means that the caller has gone
}

// writeError replies in plain text, which the API server quotes to the user as the cause.
func writeError(w http.ResponseWriter, code int, message string) {
	http.Error(w, oneLine(message), code)
}
