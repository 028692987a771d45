package hub

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

func reference(text string) *v1alpha1.NamespacedReference {
	if text == "" {
		return nil
	}
	namespace, name, _ := strings.Cut(text, "/")
	return &v1alpha1.NamespacedReference{Namespace: namespace, Name: name}
}

// describe writes the Hub object.
func (h *hub) describe(ctx context.Context) error {
	status, err := h.description(ctx)
	if err != nil {
		return err
	}
	stored := &v1alpha1.Hub{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.HubName}}
	err = h.createIfAbsent(ctx, stored)
	if status.Brake = stored.Status.Brake; err != nil || equality.Semantic.DeepEqual(stored.Status, status) {
		return err
	}
	described := stored.DeepCopy()
	described.Status = status
	return h.live.Patch(ctx, described, client.MergeFrom(stored))
}

func (h *hub) description(ctx context.Context) (v1alpha1.HubStatus, error) {
	config := rest.CopyConfig(h.manager.GetConfig())
	if err := rest.LoadTLSFiles(config); err != nil {
		return v1alpha1.HubStatus{}, err
	}
	server, err := discovery.NewDiscoveryClientForConfigAndClient(config, h.manager.GetHTTPClient())
	if err != nil {
		return v1alpha1.HubStatus{}, err
	}
	version, err := server.ServerVersionWithContext(ctx)
	if err != nil {
		return v1alpha1.HubStatus{}, err
	}
	o := h.options
	if o.Endpoint.Service == "" && !o.Dedicated {
		o.Endpoint.Service = "default/kubernetes"
	}
	var allTypes *v1alpha1.AllTypes
	if discovery := o.discovery(); discovery != nil {
		allTypes = &discovery.AllTypes
	}
	return v1alpha1.HubStatus{
		ID:                  o.HubID,
		Server:              config.Host,
		PublicServer:        o.Endpoint.PublicServer,
		Service:             reference(o.Endpoint.Service),
		KubeconfigSecretRef: reference(o.Endpoint.KubeconfigSecret),
		CABundle:            config.CAData,
		Version:             o.Version,
		KubernetesVersion:   version.GitVersion,
		Dedicated:           o.Dedicated,
		AllTypes:            allTypes,
		Controllers:         slices.DeleteFunc(ControllerNames(), func(name string) bool { return !o.runs(name) }),
	}, nil
}
