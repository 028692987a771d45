package manifest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/celfed/celfed/internal/apiserver"
)

// GeneratedSuffix stands for the random characters that a server appends to metadata.generateName.
const GeneratedSuffix = "xxxxx"

// Options say how Prepare sees an object.
type Options struct {
	// Namespace is given to namespaced objects that name none. It defaults to "default".
	Namespace string
	// Stored is set for an object that already exists, and so keeps its status. celfed's own kinds always do.
	Stored bool
}

// Prepare replaces the document's object with what validating admission would see if it were created,
// and sets its Resource. An error among the problems means that a server would refuse the object.
// An unknown field is a warning, except in celfed's own kinds; so is an unknown kind.
func (c *Catalog) Prepare(d *Document, options Options) Problems {
	prepared := d.withoutPositions()
	prepared.Object = d.Object.DeepCopy()
	problems := c.prepare(prepared, options)
	d.Object, d.Resource = prepared.Object, prepared.Resource
	return d.locate(problems)
}

func (c *Catalog) prepare(d *Document, options Options) Problems {
	var problems Problems
	kind, known := c.kinds[d.Object.GroupVersionKind()]
	if known {
		d.Resource = kind.resource
	} else {
		var assumed Problem
		d.Resource, assumed = c.guess(d)
		problems = append(problems, assumed)
	}
	problems = append(problems, c.prepareMetadata(d, options)...)
	if textSize(d.Object.Object) > maxRequestBytes {
		problems = append(problems, d.Errorf("", "is larger than the %d MiB that a server accepts", maxRequestBytes>>20))
	}
	switch {
	case !known:
		dropNulls(d.Object.Object)
	case kind.custom != nil:
		problems = append(problems, prepareCustom(d, kind, options)...)
	default:
		problems = append(problems, c.checkBuiltin(d, kind, options)...)
		if problems.Err() == nil {
			problems = c.createBuiltin(d, kind, problems)
		}
	}
	return problems
}

func (c *Catalog) prepareMetadata(d *Document, options Options) Problems {
	written, _ := d.Object.Object["metadata"].(map[string]any)
	dropNulls(written)
	check := checker{document: d, definitions: c.definitions, strict: d.Resource.Group == ownGroup}
	check.reference("metadata", objectMetaDefinition, d.Object.Object["metadata"])
	if check.problems.Err() != nil {
		return check.problems
	}
	var metadata metav1.ObjectMeta
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(written, &metadata); err != nil {
		return append(check.problems, d.Errorf("metadata", "%v", err))
	}
	if metadata.Namespace = cmp.Or(metadata.Namespace, options.Namespace, metav1.NamespaceDefault); !d.Resource.Namespaced {
		metadata.Namespace = ""
	}
	if metadata.Name == "" && metadata.GenerateName != "" {
		metadata.Name = metadata.GenerateName + GeneratedSuffix
	}
	prepared, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&metadata)
	if err != nil {
		return append(check.problems, d.Errorf("metadata", "%v", err))
	}
	d.Object.Object["metadata"] = prepared
	return append(check.problems, checkMetadata(d, &metadata)...)
}

func checkMetadata(d *Document, metadata *metav1.ObjectMeta) Problems {
	var problems Problems
	if metadata.Name == "" {
		problems = append(problems, d.Errorf("metadata.name", "is required"))
	} else if reasons := content.IsPathSegmentName(metadata.Name); len(reasons) > 0 {
		problems = append(problems, d.Errorf("metadata.name", "%s", reasons[0]))
	} else if len(apivalidation.NameIsDNSSubdomain(metadata.Name, false)) > 0 && namesAreSubdomains(d.Resource.Group) {
		problems = append(problems, d.Errorf("metadata.name", "must be at most 253 lower-case letters, digits, '-' and '.', and start and end with a letter or digit"))
	}
	if metadata.Namespace != "" && len(apivalidation.ValidateNamespaceName(metadata.Namespace, false)) > 0 {
		problems = append(problems, d.Errorf("metadata.namespace", "must be at most 63 lower-case letters, digits and '-', and start and end with a letter or digit"))
	}
	for _, key := range slices.Sorted(maps.Keys(metadata.Labels)) {
		for _, err := range metavalidation.ValidateLabels(map[string]string{key: metadata.Labels[key]}, nil) {
			problems = append(problems, d.Errorf(childPath("metadata.labels", key), "%s", err.Detail))
		}
	}
	return append(problems, fieldProblems(d, apivalidation.ValidateAnnotations(metadata.Annotations, field.NewPath("metadata", "annotations")))...)
}

// namesAreSubdomains is true of the groups whose every kind is known to demand such names.
func namesAreSubdomains(group string) bool {
	return group == ownGroup || group == "apps" || group == "batch" || group == "autoscaling"
}

func (c *Catalog) checkBuiltin(d *Document, kind *servedKind, options Options) Problems {
	if !options.Stored && kind.resource.Resource != "nodes" {
		delete(d.Object.Object, "status")
	}
	dropNulls(d.Object.Object)
	body := maps.Clone(d.Object.Object)
	body["metadata"] = nil // checked already
	check := checker{document: d, definitions: c.definitions}
	check.reference("", kind.definition, body)
	return check.problems
}

// createBuiltin applies a server's defaults, and adds its refusals to the problems so far. What is only
// missing is a warning, so that a fragment can still be checked against policies.
func (c *Catalog) createBuiltin(d *Document, kind *servedKind, problems Problems) Problems {
	created, refusals, err := apiserver.Create(d.Object.Object)
	if err != nil {
		return append(problems, d.Errorf("", "%v", err))
	}
	c.definitions.dropRequiredNulls("", c.definitions[kind.definition](), created)
	d.Object = &unstructured.Unstructured{Object: created}
	reported := sets.New[string]()
	for _, problem := range problems {
		reported.Insert(problem.Field)
	}
	for _, refusal := range refusals {
		if problem := d.Errorf(refusal.Field, "%s", refusal.Message); !refusal.Missing || !reported.Has(refusal.Field) {
			problem.Warning = refusal.Missing
			problems = append(problems, problem)
		}
	}
	return problems
}

// dropNulls removes the fields that were written without a value.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if child == nil {
				delete(value, key)
			}
			dropNulls(child)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

// maxRequestBytes is the most that an API server reads of a request.
const maxRequestBytes = 3 << 20

// textSize is the size of a value's keys and strings, which no encoding of it is below.
func textSize(value any) (size int) {
	switch value := value.(type) {
	case string:
		return len(value)
	case map[string]any:
		for key, child := range value {
			size += len(key) + textSize(child)
		}
	case []any:
		for _, item := range value {
			size += textSize(item)
		}
	}
	return size
}

// noPath is the Field of an error that concerns the whole object.
const noPath = "<nil>"

// fieldProblems restates a server's field errors.
func fieldProblems(d *Document, errs field.ErrorList) Problems {
	var problems Problems
	for _, err := range errs {
		path := strings.TrimPrefix(err.Field, noPath)
		var message string
		switch _, detail, inBody := strings.Cut(err.Detail, " in body "); {
		case inBody && err.Type == field.ErrorTypeTypeInvalid:
			message = restateType(detail)
		case inBody:
			message = detail
		case err.Type == field.ErrorTypeRequired && err.Detail == "":
			message = "is required"
		case err.Type == field.ErrorTypeInvalid && err.Detail != "":
			message = err.Detail
		default:
			message = err.ErrorBody()
			message = strings.ToLower(message[:1]) + message[1:]
		}
		problems = append(problems, d.Errorf(path, "%s", message))
	}
	return problems
}

var typeMismatch = regexp.MustCompile(`^must be of type ((?:string|integer|number|boolean|array|object|,)+): "(\w+)"$`)

// restateType gives a CRD's complaint about a type in the words used for built-in kinds.
func restateType(detail string) string {
	if parts := typeMismatch.FindStringSubmatch(detail); parts != nil {
		return wrongType(strings.Split(parts[1], ","), parts[2])
	}
	return detail
}
