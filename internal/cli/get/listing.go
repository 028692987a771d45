package get

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/printers"
	"k8s.io/client-go/util/jsonpath"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/decoding"
	"github.com/celfed/celfed/internal/fleet/view"
)

// listing prints rows in one of kubectl's formats. Tables and names go out a page at a time; the
// other formats, and anything sorted, wait for the end.
type listing struct {
	format, sortBy string
	options        printers.PrintOptions
	managedFields  bool

	out     io.Writer
	aligned interface {
		io.Writer
		Flush() error
	}
	tables   printers.ResourcePrinter
	document printers.ResourcePrinter // nil for tables and names
	custom   []customColumn
	sortKey  *jsonpath.JSONPath
	watching bool

	target wanted
	held   metav1.Table
	count  int
	totals *totals // nil unless the table ends with them
}

type customColumn struct {
	header string
	path   *jsonpath.JSONPath
}

func addListingFlags(cmd *cobra.Command) *listing {
	l, flags := &listing{}, cmd.Flags()
	flags.StringVarP(&l.format, "output", "o", "", "wide, name, json, yaml, jsonpath=…, jsonpath-file=…, go-template=…, go-template-file=… or custom-columns=…")
	flags.StringVar(&l.sortBy, "sort-by", "", "JSONPath of the field to sort by")
	flags.BoolVar(&l.options.NoHeaders, "no-headers", false, "leave out a table's header")
	flags.BoolVar(&l.options.ShowLabels, "show-labels", false, "show the labels in a last column")
	flags.BoolVar(&l.options.WithKind, "show-kind", false, "put the kind before each name")
	flags.StringSliceVarP(&l.options.ColumnLabels, "label-columns", "L", nil, "labels to show as columns")
	flags.BoolVar(&l.managedFields, "show-managed-fields", false, "keep managedFields in the objects")
	return l
}

func (l *listing) compile(out io.Writer, watching bool) (err error) {
	l.out, l.aligned, l.watching = out, printers.GetNewTabWriter(out), watching
	if l.sortBy != "" {
		if l.sortKey, err = parseFieldPath(l.sortBy); err != nil {
			return fmt.Errorf("--sort-by: %w", err)
		}
	}
	if err := l.compileFormat(); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return nil
}

func (l *listing) compileFormat() error {
	format, argument, _ := strings.Cut(l.format, "=")
	if inline, fromFile := strings.CutSuffix(format, "-file"); fromFile {
		content, err := os.ReadFile(argument)
		if err != nil {
			return err
		}
		format, argument = inline, string(content)
	}
	switch format {
	case "", "wide", "name":
		l.options.Wide = format == "wide"
	case "json":
		l.document = &printers.JSONPrinter{}
	case "yaml":
		l.document = &printers.YAMLPrinter{}
	case "jsonpath":
		printer, err := printers.NewJSONPathPrinter(argument)
		if err != nil {
			return err
		}
		printer.AllowMissingKeys(true)
		l.document = printer
	case "go-template":
		printer, err := printers.NewGoTemplatePrinter([]byte(argument))
		if err != nil {
			return err
		}
		l.document = printer
	case "custom-columns":
		for column := range strings.SplitSeq(argument, ",") {
			header, field, _ := strings.Cut(column, ":")
			path, err := parseFieldPath(field)
			if err != nil {
				return fmt.Errorf("%q is not HEADER:JSONPATH: %w", column, err)
			}
			l.custom = append(l.custom, customColumn{header, path})
		}
	default:
		return fmt.Errorf("there is no format %q", format)
	}
	return nil
}

// parseFieldPath takes a path with or without its braces and its first dot.
func parseFieldPath(text string) (*jsonpath.JSONPath, error) {
	text = strings.TrimPrefix(strings.Trim(text, "{}"), ".")
	if text == "" {
		return nil, errors.New("the path is empty")
	}
	path := jsonpath.New("").AllowMissingKeys(true)
	return path, path.Parse("{." + text + "}")
}

// valuesAt joins what a path finds. One that does not fit the object finds nothing.
func valuesAt(path *jsonpath.JSONPath, row metav1.TableRow) string {
	results, _ := path.FindResults(objectOf(row).Object)
	var values []string
	for _, value := range slices.Concat(results...) {
		values = append(values, fmt.Sprint(value.Interface()))
	}
	return strings.Join(values, ",")
}

func (l *listing) include() metav1.IncludeObjectPolicy {
	if l.document != nil || l.custom != nil || l.sortKey != nil {
		return metav1.IncludeObject
	}
	return metav1.IncludeMetadata
}

// begin starts a new table for each type.
func (l *listing) begin(target wanted, all []wanted, allNamespaces bool) error {
	if l.tables != nil && l.target.Resource == target.Resource {
		return nil
	}
	if l.document == nil {
		if err := l.end(false); err != nil {
			return err
		}
		if l.count > 0 && l.format != "name" && !l.options.NoHeaders {
			fmt.Fprintln(l.out)
		}
	}
	options := l.options
	options.Kind, options.WithNamespace = target.GroupVersionKind.GroupKind(), allNamespaces && target.Scope.Name() == meta.RESTScopeNameNamespace
	options.WithKind = options.WithKind || slices.ContainsFunc(all, func(w wanted) bool { return w.Resource != target.Resource })
	l.target, l.tables, l.aligned = target, printers.NewTablePrinter(options), printers.GetNewTabWriter(l.out)
	// Without headers a script is reading, and expects a line for each object.
	if (l.format == "" || l.format == "wide") && !l.options.NoHeaders && !l.watching {
		l.totals = totalsFor(options.Kind)
	}
	return nil
}

func (l *listing) add(page *metav1.Table) error {
	l.count += len(page.Rows)
	l.totals.add(page)
	if len(page.Rows) > 0 {
		l.held.ColumnDefinitions, l.held.Rows = page.ColumnDefinitions, append(l.held.Rows, page.Rows...)
	}
	if l.document != nil || l.sortKey != nil {
		return nil
	}
	return l.finish(false)
}

// end is finish for the last rows of a type, which its totals follow.
func (l *listing) end(named bool) error {
	if err := l.finish(named); err != nil || l.totals == nil {
		return err
	}
	table := l.totals.table()
	if l.totals = nil; len(table.Rows) == 0 {
		return nil
	}
	return l.printTable(table)
}

// finish prints the rows held. If one was asked for by name and one was found, it is not put in a List.
func (l *listing) finish(named bool) error {
	table := l.held
	l.held.Rows = nil
	if l.sortKey != nil {
		slices.SortStableFunc(table.Rows, func(a, b metav1.TableRow) int { return compareValues(valuesAt(l.sortKey, a), valuesAt(l.sortKey, b)) })
	}
	switch {
	case l.document != nil:
		return l.printDocuments(table.Rows, named)
	case len(table.Rows) == 0:
		return nil
	case l.format == "name":
		kind := strings.ToLower(l.target.GroupVersionKind.GroupKind().String())
		for _, row := range table.Rows {
			object := objectOf(row)
			fmt.Fprintln(l.out, output.Printable(kind+"/"+view.Qualify(object.GetName(), object.GetLabels()[view.ClusterLabel])))
		}
		return nil
	case l.custom != nil:
		return l.printCustom(table.Rows)
	}
	return l.printTable(table)
}

func (l *listing) printTable(table metav1.Table) error {
	for _, row := range table.Rows {
		for i, cell := range row.Cells {
			if number, ok := cell.(float64); ok && number == float64(int64(number)) {
				row.Cells[i] = int64(number)
			}
		}
	}
	return errors.Join(l.tables.PrintObj(&table, l.aligned), l.aligned.Flush())
}

// compareValues puts numbers and quantities in their order, before other text.
func compareValues(a, b string) int {
	x, errX := decoding.ParseQuantity(a)
	y, errY := decoding.ParseQuantity(b)
	switch {
	case errX == nil && errY == nil:
		return cmp.Compare(x.AsApproximateFloat64(), y.AsApproximateFloat64())
	case errX == nil:
		return -1
	case errY == nil:
		return 1
	}
	return cmp.Compare(a, b)
}

func (l *listing) printCustom(rows []metav1.TableRow) error {
	line := func(cell func(customColumn) string) {
		cells := make([]string, len(l.custom))
		for i, column := range l.custom {
			cells[i] = output.Printable(cmp.Or(cell(column), "<none>"))
		}
		fmt.Fprintln(l.aligned, strings.Join(cells, "\t"))
	}
	if !l.options.NoHeaders {
		line(func(c customColumn) string { return c.header })
		l.options.NoHeaders = true
	}
	for _, row := range rows {
		line(func(c customColumn) string { return valuesAt(c.path, row) })
	}
	return l.aligned.Flush()
}

func (l *listing) printDocuments(rows []metav1.TableRow, named bool) error {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}}
	for _, row := range rows {
		if !l.managedFields {
			objectOf(row).SetManagedFields(nil)
		}
		list.Items = append(list.Items, *objectOf(row))
	}
	if !l.watching && (!named || len(rows) != 1) {
		return l.document.PrintObj(list, l.out)
	}
	for _, item := range list.Items {
		if err := l.document.PrintObj(&item, l.out); err != nil {
			return err
		}
	}
	return nil
}
