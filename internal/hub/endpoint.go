package hub

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/celfed/celfed/api/v1alpha1"
)

// EndpointOptions tell others, through the Hub object, what celfed cannot find out about its API server.
type EndpointOptions struct {
	// PublicServer is the URL at which pull-mode members reach it. The default is the one that `celfed join` uses.
	PublicServer string `json:"publicServer,omitempty"`

	// Service is the NAMESPACE/NAME that leads to it. The default for an existing cluster is default/kubernetes.
	Service string `json:"service,omitempty"`

	// KubeconfigSecret is the NAMESPACE/NAME of an administrator's kubeconfig.
	KubeconfigSecret string `json:"kubeconfigSecret,omitempty"`
}

func (e EndpointOptions) validate() error {
	var errs []error
	if u, err := url.Parse(e.PublicServer); e.PublicServer != "" && (err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil) {
		errs = append(errs, errors.New("endpoint.publicServer: must be a URL like https://host:port"))
	}
	for _, option := range [][2]string{{"service", e.Service}, {"kubeconfigSecret", e.KubeconfigSecret}} {
		if to := reference(option[1]); to != nil && len(validation.IsDNS1123Label(to.Namespace))+len(validation.IsDNS1123Subdomain(to.Name)) > 0 {
			errs = append(errs, fmt.Errorf("endpoint.%s: %q is not NAMESPACE/NAME", option[0], option[1]))
		}
	}
	return errors.Join(errs...)
}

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
