package engine

import (
	"errors"
	"slices"

	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/celfed/celfed/engine/internal/direct"
)

// containerFields are the lists of a pod spec that make up `containers`.
var containerFields = [...]string{"initContainers", "containers", "ephemeralContainers"}

// PodTemplate is one sort of Pod that an object runs. Its maps must not be changed.
type PodTemplate struct {
	// Path leads to the pod spec in the object or, if that is Computed, to what it was made from.
	Path     []string
	Computed bool

	Metadata, Spec map[string]any
	// Unread names the fields that change the Pods in ways which a computed template does not show.
	Unread []any
	// Count is how many such Pods the object runs: for each replica, if it has replicas.
	// MaxCount is how many it may scale itself to, and is never less.
	Count, MaxCount int32
}

// PodFinder finds the Pod templates of an object.
type PodFinder func(object map[string]any) ([]PodTemplate, error)

// noPods stands in for the templates of an object that has none, so that its policies still run.
var noPods = PodTemplate{Computed: true, Spec: map[string]any{"containers": []any{}}}

// perPod is an input as each of its Pod templates has it.
type perPod struct {
	inputs []*Input
	err    error
}

// IsWorkload reports whether the object is of a kind that has Pod templates.
func (in *Input) IsWorkload() bool {
	return in.PodSpecPath != nil || in.FindPods != nil || in.pod != nil
}

// PerPod returns an input for each Pod template, in which that is the object's only one.
// It returns none unless FindPods is set.
func (in *Input) PerPod() ([]*Input, error) {
	if in.FindPods == nil || in.Object == nil {
		return nil, nil
	}
	memory := in.remembered()
	if memory.pods == nil {
		templates, err := in.FindPods(in.Object)
		if len(templates) == 0 && err == nil {
			templates = []PodTemplate{noPods}
		}
		memory.pods = &perPod{err: err}
		for i := range templates {
			one := *in
			one.FindPods, one.pod, one.memory = nil, &templates[i], nil
			memory.pods.inputs = append(memory.pods.inputs, &one)
		}
	}
	return memory.pods.inputs, memory.pods.err
}

// PodPath returns the Path of the template of an input that [Input.PerPod] made.
func (in *Input) PodPath() []string { return in.pod.Path }

// onePod returns the template that `podSpec` and `podTemplate` stand for. Its Spec is nil if there is none.
func (in *Input) onePod() PodTemplate {
	if in.pod != nil {
		return *in.pod
	}
	if len(in.PodSpecPath) == 0 {
		return PodTemplate{}
	}
	last := len(in.PodSpecPath) - 1
	value, _, _ := unstructured.NestedFieldNoCopy(in.Object, in.PodSpecPath[:last]...)
	template, _ := value.(map[string]any)
	metadata, _ := template["metadata"].(map[string]any)
	spec, _ := template[in.PodSpecPath[last]].(map[string]any)
	return PodTemplate{Path: in.PodSpecPath, Metadata: metadata, Spec: spec, Count: 1, MaxCount: 1}
}

func (t PodTemplate) value() map[string]any {
	metadata := t.Metadata
	if metadata == nil {
		metadata = map[string]any{}
	}
	return map[string]any{"metadata": metadata, "count": int64(t.Count), "maxCount": int64(t.MaxCount), "unread": t.Unread}
}

// appendContainers adds those of every template.
func (in *Input) appendContainers(all []any) []any {
	pods, _ := in.PerPod() // no expression is run after an error
	for _, one := range pods {
		all = one.appendContainers(all)
	}
	spec := in.onePod().Spec
	for _, field := range containerFields {
		list, _ := spec[field].([]any)
		all = append(all, list...)
	}
	return all
}

// readsOnePod reports whether an expression reads a name that can stand for only one template.
func (f footprint) readsOnePod() bool {
	for _, a := range f {
		if a.path[0] == namePodSpec || a.path[0] == namePodTemplate {
			return true
		}
	}
	return false
}

// podsFor returns the inputs that a program must be run on in place of the run's own, if any.
func (r *Run) podsFor(p *Program) ([]*Input, error) {
	if r.input == nil || r.input.FindPods == nil || !p.reads.Any(ReadsPod) {
		return nil, nil
	}
	pods, err := r.input.PerPod()
	if !p.readsOnePod {
		return nil, err
	}
	return pods, err
}

// On returns a run on another input, with what this one has left of its budget.
func (r *Run) On(input *Input) *Run {
	if r.Left() < r.Budget/2 && r.debt.n > 0 {
		r.Settle()
	}
	next := r.again()
	next.input, next.Budget = input, r.Left()
	return next
}

var errPodsDiffer = errors.New("gives different results for the object's Pod templates; read `containers` or `object` instead of `podSpec`")

// evalOnPods evaluates a program for each template. A condition is decisive if it is so for one, whatever
// errors the others give, as with && and ||. Any other result must be the same for all.
func (r *Run) evalOnPods(p *Program, pods []*Input, decisive bool) (result any, failure error) {
	run := r
	defer func() { r.Budget -= r.Left() - run.Left() }()
	for i, pod := range pods {
		run = run.On(pod)
		switch value, err := run.eval(p); {
		case err != nil:
			if failure == nil || IsMissing(failure) { // callers pass over a missing field
				failure = err
			}
		case value == any(decisive):
			return decisive, nil
		case i == 0:
			result = value
		case failure == nil && direct.ToCEL(value).Equal(direct.ToCEL(result)) != types.True:
			failure = errPodsDiffer
		}
	}
	return result, failure
}

// ForAny evaluates a condition, which need hold for only one Pod template where [Run.Bool] asks it of all.
func (r *Run) ForAny(p *Program) (bool, error) {
	if pods, _ := r.podsFor(p); len(pods) > 0 {
		return asBool(r.evalOnPods(p, pods, true))
	}
	return r.Bool(p)
}

// explainPods explains a program for each template.
func (r *Run) explainPods(p *Program, pods []*Input) (whole Explanation) {
	if value, err := r.again().evalOnPods(p, pods, false); err == nil {
		whole.Result = inFull.write(direct.ToCEL(value))
	} else {
		whole.Error = err.Error()
	}
	for _, pod := range pods {
		part := r.On(pod).Explain(p)
		if part.Result == whole.Result || whole.Error == errPodsDiffer.Error() {
			whole.Causes = append(whole.Causes, part.Causes...)
		}
	}
	whole.Causes = merged(whole.Causes)
	return whole
}

// samePods reports whether two inputs have as many templates, and each pair passes a test.
func samePods(a, b *Input, same func(a, b *Input) bool) bool {
	first, firstErr := a.PerPod()
	second, secondErr := b.PerPod()
	return firstErr == nil && secondErr == nil && slices.EqualFunc(first, second, same)
}
