package pull

import "github.com/celfed/celfed/api/v1alpha1"

// An API server decodes, copies, compares and caches each field of a custom resource, which for the two
// manifests in a Work is most of what it costs. So they travel as strings where both ends can read those.

// largestQuoted is the most that is quoted, since that can double its size and a Work's is limited.
const largestQuoted = 64 << 10

// quoteOrder moves a spec's object to ObjectJSON.
func quoteOrder(spec *v1alpha1.WorkSpec) {
	if spec.Object != nil && len(spec.Object.Raw) <= largestQuoted {
		spec.Object, spec.ObjectJSON = nil, string(spec.Object.Raw)
	}
}

// QuoteAnswer moves a status's copies to ObjectJSON if the order has one, which shows that the hub reads it.
func QuoteAnswer(status *v1alpha1.WorkStatus, order v1alpha1.WorkSpec) {
	for _, observed := range []*v1alpha1.ObservedCopy{status.Copy, status.Last} {
		if order.ObjectJSON != "" && observed != nil && len(observed.Object.Raw) <= largestQuoted {
			observed.Object.Raw, observed.ObjectJSON = nil, string(observed.Manifest())
		}
	}
}
