package applier

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/policies"
	"github.com/celfed/celfed/policies/federated"
)

// Observation is what is known of one copy.
type Observation struct {
	// Contact says whether the rest can be believed.
	Contact Contact
	// Copy is the member's copy, or nil if it has none.
	Copy *Copy
	// Last is the copy as it was when somebody else removed it, if this applier saw that.
	Last *Copy
	// Users are the member's other copies that need this one.
	Users []User

	// Ordered is the revision that an Apply asks for.
	Ordered string
	// Outcome is what last came of the order.
	Outcome Outcome
	// Checked says that the copy has not changed since the Outcome was reached.
	Checked bool
	// Message explains the Contact or the Outcome. It never holds a Secret's values.
	Message string
}

// Copy is a copy on a member.
type Copy struct {
	Record
	Health      federated.Health
	Backends    Backends
	Terminating bool
	// Object is read-only. Of a ConfigMap or Secret it holds only the metadata.
	Object *unstructured.Unstructured
}

// User is a copy that needs another.
type User struct {
	Key    policies.Key
	Health federated.Health
}

// Contact says how well the applier sees one kind on its member.
type Contact string

const (
	// Connecting has not had an answer yet.
	Connecting Contact = ""
	// Watching sees the member's copies.
	Watching Contact = "Watching"
	// Unreachable gets no answer, or only a server error.
	Unreachable Contact = "Unreachable"
	// Unserved is a kind or version that the member does not have.
	Unserved Contact = "Unserved"
	// Forbidden is a kind that the applier may not list.
	Forbidden Contact = "Forbidden"
)

// Outcome is what came of an order.
type Outcome string

const (
	// Untried is an order that has had no result yet.
	Untried Outcome = ""
	// Done says that the member is as ordered.
	Done Outcome = "Done"
	// Waiting is an order that can be carried out only after something else has happened.
	Waiting Outcome = "Waiting"
	// Shared says that a Namespace is used as it is, since it is another hub's or out of the role's reach.
	Shared Outcome = "Shared"
	// Conflict says that a foreign object has the name, or that the namespace may not be entered.
	Conflict Outcome = "Conflict"
	// Drifted says that the copy was edited or deleted, and stays so.
	Drifted Outcome = "Drifted"
	// Gone says that a copy which runs to an end was removed, and is not run again.
	Gone Outcome = "Gone"
	// Refused says that the member refused the write.
	Refused Outcome = "Refused"
	// Unanswered says that the write got no answer.
	Unanswered Outcome = "Unanswered"
)
