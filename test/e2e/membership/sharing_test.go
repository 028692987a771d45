package membership

import "testing"

func TestAPullMemberKeepsWhatItAddsToASharedList(t *testing.T) {
	o := beside(t)
	const account = "serviceaccount/puller"
	withSecret := func(name string) string {
		return `{apiVersion: v1, kind: ServiceAccount, metadata: {name: puller}, imagePullSecrets: [{name: ` + name + `}]}`
	}
	o.Apply(only(steady), withSecret("vendor"))
	o.Eventually(o.Copies(account, ""), "steady")
	o.Kubectl("--context", steady, "patch", account, "--type=json", "--patch", `[{"op": "add", "path": "/imagePullSecrets/-", "value": {"name": "local"}}]`)
	o.Apply(withSecret("other"))
	o.Eventually(o.Copies(account, "{.imagePullSecrets[*].name}"), "steady=local other")
}
