package hub

import (
	"context"
	"errors"
	"fmt"
	"net"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/celfed/celfed/internal/fleet/view"
)

// FleetAPIOptions serves every member's objects as one read-only Kubernetes API.
type FleetAPIOptions struct {
	// Address is where every replica listens. The default is not to serve it.
	Address string `json:"address,omitempty"`

	// CertFile and KeyFile hold the serving certificate, and are read again when they change.
	CertFile string `json:"certFile,omitempty"`
	KeyFile  string `json:"keyFile,omitempty"`

	// Secrets serves the members' Secrets to whoever may read the hub's in the same namespace.
	Secrets bool `json:"secrets,omitempty"`

	// Timeout is how long a member may take before the answer goes without it. The default is 10s.
	Timeout metav1.Duration `json:"timeout,omitzero"`
}

func (o FleetAPIOptions) validate() error {
	_, _, err := net.SplitHostPort(o.Address)
	switch {
	case o == FleetAPIOptions{}:
		return nil
	case err != nil:
		return fmt.Errorf("fleetAPI.address: %q is not HOST:PORT or :PORT", o.Address)
	case o.CertFile == "" || o.KeyFile == "":
		return errors.New("fleetAPI: certFile and keyFile are needed")
	case o.Timeout.Duration < 0:
		return errors.New("fleetAPI.timeout: must not be negative")
	}
	return nil
}

func (h *hub) serveFleetAPI(ctx context.Context) error {
	o := h.options.FleetAPI
	if o.Address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.Address)
	if err == nil {
		h.cleanups = append(h.cleanups, func() { listener.Close() })
		err = view.Setup(ctx, h.manager, view.Serving{
			Listener: listener, CertFile: o.CertFile, KeyFile: o.KeyFile, HubID: h.options.HubID, Secrets: o.Secrets, Timeout: o.Timeout.Duration,
		})
	}
	if err != nil {
		return fmt.Errorf("setting up the fleet API: %w", err)
	}
	return nil
}
