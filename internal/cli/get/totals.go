package get

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/celfed/celfed/policies"
)

// totalCell stands in the CLUSTER column. No member can have it as a name.
const totalCell = "(total)"

// totals adds up the rows that one workload has on several members.
type totals struct {
	columns []metav1.TableColumnDefinition
	order   []types.NamespacedName
	sums    map[types.NamespacedName]*total
}

type total struct {
	cells []any
	rows  int
}

// totalsFor returns nil unless the numbers in the kind's table count Pods, as those of Kubernetes' own controllers do.
func totalsFor(kind schema.GroupKind) *totals {
	if t := policies.NewSet(policies.Inputs{}).Type(kind); t == nil || !t.IsWorkload() || kind.Kind == "Pod" {
		return nil
	}
	return &totals{sums: map[types.NamespacedName]*total{}}
}

func (t *totals) add(page *metav1.Table) {
	if t == nil || len(page.Rows) == 0 {
		return
	}
	t.columns = page.ColumnDefinitions
	for _, row := range page.Rows {
		name := types.NamespacedName{Namespace: objectOf(row).GetNamespace(), Name: objectOf(row).GetName()}
		sum := t.sums[name]
		if sum == nil {
			t.order, t.sums[name] = append(t.order, name), &total{slices.Clone(row.Cells), 1}
			continue
		}
		sum.rows++
		for i := range min(len(sum.cells), len(row.Cells)) {
			sum.cells[i] = addCells(sum.cells[i], row.Cells[i])
		}
	}
}

// addCells adds two numbers, or two counts such as 2/3. Anything else has no sum.
func addCells(a, b any) any {
	if x, ok := a.(float64); ok {
		if y, ok := b.(float64); ok {
			return x + y
		}
	}
	var have, want [2]int
	for i, cell := range []any{a, b} {
		text, _ := cell.(string)
		if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &have[i], &want[i]); err != nil {
			return ""
		}
	}
	return fmt.Sprintf("%d/%d", have[0]+have[1], want[0]+want[1])
}

// table has a row for each workload that had several.
func (t *totals) table() metav1.Table {
	table := metav1.Table{ColumnDefinitions: t.columns}
	for _, name := range t.order {
		sum := t.sums[name]
		if sum.rows < 2 {
			continue
		}
		for i, column := range t.columns[:min(len(t.columns), len(sum.cells))] {
			switch column.Name {
			case "Name":
				sum.cells[i] = name.Name
			case "Cluster":
				sum.cells[i] = totalCell
			}
		}
		object := &unstructured.Unstructured{}
		object.SetNamespace(name.Namespace)
		table.Rows = append(table.Rows, metav1.TableRow{Cells: sum.cells, Object: runtime.RawExtension{Object: object}})
	}
	return table
}
