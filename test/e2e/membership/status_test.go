package membership

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnAddressWithoutAReadyBackendIsLeftOut(t *testing.T) {
	const (
		ingress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {rules: [{http: {paths: [
  {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}},
  {path: /old, pathType: Prefix, backend: {service: {name: gone, port: {number: 80}}}}]}}]}}`
		service = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`
		slice   = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web, labels: {kubernetes.io/service-name: web}},
  addressType: IPv4, endpoints: [{addresses: [10.0.0.1], conditions: {ready: %t}}]}`
	)
	o := begin(t)
	o.join("push") // steady pulls
	o.Apply(everywhere, ingress, service)
	objects := []string{"ingress/web", "service/web"}
	for _, object := range objects {
		o.Eventually(o.Copies(object, ""), "spare steady")
		for _, member := range []string{spare, steady} {
			o.setStatus(member, object, `{"loadBalancer": {"ingress": [{"hostname": "`+member+`"}]}}`)
		}
	}
	for _, step := range []struct {
		onSpare, onSteady bool
		want              string
	}{{true, false, "spare"}, {true, true, "spare steady"}, {false, true, "steady"}, {false, false, "spare steady"}} {
		o.ApplyOn(spare, fmt.Sprintf(slice, step.onSpare))
		o.ApplyOn(steady, fmt.Sprintf(slice, step.onSteady))
		for _, object := range objects {
			o.Eventually(o.Hub(object, "{.status.loadBalancer.ingress[*].hostname}"), step.want)
		}
	}
}

func TestStatusFailsWhenReplicasStayShort(t *testing.T) {
	o := begin(t)
	o.Apply(only(steady), web)
	totals := o.Placement("deployment/web", "{.status.readyReplicas}/{.status.replicas}")
	isShort := func(flags ...string) bool {
		output, status := o.Celfed(append([]string{"status", "--all"}, flags...)...)
		short := strings.Contains(strings.Join(strings.Fields(output), " "), o.Namespace+"/web ReplicasShort 0 of 4 replicas are ready")
		if short && status != 1 {
			t.Errorf("exit status %d with:\n%s", status, output)
		}
		return short
	}
	o.Eventually(o.state("deployment/web", steady), "Progressing")
	o.Eventually(totals, "0/4")
	if isShort() || !isShort("--short-for=0") {
		t.Error("want it short only once its time is up")
	}
	o.becomeHealthy(steady, "deployment/web")
	o.Eventually(totals, "4/4")
	if isShort("--short-for=0") {
		t.Error("it is still short")
	}
}
