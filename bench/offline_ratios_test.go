//go:build linux

package bench

import (
	"fmt"
	"testing"
)

const clusterNameOverride = `
kind: OverridePolicy
spec:
  resources: [{kinds: [Deployment]}]
  rules:
  - patch: [{op: add, path: /spec/template/metadata/labels/cluster, expression: cluster.name}]`

// BenchmarkPerClusterOverride is `celfed plan` of 200 ten-replica Deployments on 1,000 clusters with an override
// that makes every copy differ, against the same without it. The members report no Nodes, which would take longer
// to read than the plan takes.
func BenchmarkPerClusterOverride(b *testing.B) {
	const workloads = 200
	program, dir := buildCelfed(b), writeOneNamespace(b, workloads, 1000)
	override := writeYAML(b, b.TempDir(), "override", shopPolicy(b, clusterNameOverride))
	plain := command{program: program, args: []string{"plan", dir}, want: ` Deployment/\S+ +Placed `, times: workloads}
	command{program: program, args: []string{"plan", dir, override}, want: ` Placed .* with overrides`, times: workloads}.compare(b, plain, "plain-plans")
}

// BenchmarkAmongUnrelated asks about one of 2,001 ten-replica Deployments on 100 clusters, which have one namespace and
// the same policies, with a per-cluster override. To read the input is `celfed eval true`, which loads it and does no more.
func BenchmarkAmongUnrelated(b *testing.B) {
	const workloads = 2001
	program, dir := buildCelfed(b), writeOneNamespace(b, workloads, 100)
	writeYAML(b, dir, "override", shopPolicy(b, clusterNameOverride))
	read := command{program: program, args: []string{"eval", "true", "-f", dir}, want: `^true\n$`, times: 1}
	test := func(cases int) command {
		return command{program: program, args: []string{"test", writeSuite(b, dir, cases)}, want: fmt.Sprintf(`: %d passed`, cases), times: 1}
	}
	b.Run("explain", func(b *testing.B) {
		command{program: program, args: []string{"explain", "deployment/web-1000", "-n", "shop", dir}, want: `Placed Deployment shop/web-1000`, times: 1}.compare(b, read, "reads")
	})
	b.Run("test", func(b *testing.B) { test(1).compare(b, read, "reads") })
	b.Run("20-cases", func(b *testing.B) { test(20).compare(b, test(1), "single-cases") })
	b.Run("impact", func(b *testing.B) {
		plan := command{program: program, args: []string{"plan", dir}, want: ` Deployment/\S+ +Placed `, times: workloads}
		command{program: program, args: []string{"impact", "--base", dir, "--outage", "region=region-1"}, want: ` moved \(\d+ replicas\)`, times: 1}.compare(b, plan, "plans")
	})
}

func writeOneNamespace(b *testing.B, workloads, clusters int) (dir string) {
	dir, members := b.TempDir(), newMembers(clusters)
	for _, member := range members {
		member.Status.Pools = nil
	}
	writeMembers(b, dir, members)
	writeYAML(b, dir, "policies", shopPolicy(b, productionPolicy), shopPolicy(b, weightByLabel))
	writeYAML(b, dir, "workloads", newDeployments(b, workloads, 10)...)
	return dir
}

// writeSuite gives each case another Deployment, and another number of replicas.
func writeSuite(b *testing.B, dir string, cases int) (path string) {
	var list []any
	for i := range cases {
		list = append(list, map[string]any{
			"name": fmt.Sprint("case-", i), "target": fmt.Sprint("Deployment/web-", 100*i),
			"patch":  map[string]any{"spec": map[string]any{"replicas": 11 + i}},
			"expect": map[string]any{"unplaced": 0, "rejected": map[string]any{"cluster-0000": map[string]any{"stage": "Filter"}}},
		})
	}
	suite := decodePolicy(b, "\nkind: TestSuite\nmetadata: {name: placement}")
	suite.Object["spec"] = map[string]any{"files": []any{dir}, "cases": list}
	return writeYAML(b, b.TempDir(), "suite", suite)
}
