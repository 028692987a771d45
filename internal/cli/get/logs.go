package get

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/celfed/celfed/internal/cli/output"
	"github.com/celfed/celfed/internal/fleet/view"
)

type logsOptions struct {
	corev1.PodLogOptions
	tail          int64
	since         time.Duration
	sinceTime     string
	prefix        bool
	allContainers bool
	most          int
}

// containerLog names one log of the fleet.
type containerLog struct{ cluster, namespace, pod, container string }

func (l containerLog) String() string { return l.cluster + "/" + l.pod + "/" + l.container }

// LogsCommand is `celfed logs`.
func LogsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logs [POD | TYPE/NAME]",
		Short: "Print the logs of Pods on any member",
		Long: `Logs reads through the fleet API, as get does. Give a Pod, a workload or a Service, or choose Pods
with --selector or --where. With several logs, each line starts with [CLUSTER/POD/CONTAINER].`,
		Example: `  # A Deployment's Pods, on every member
  celfed logs deployment/web -n shop -f

  # A Pod whose name is on several members
  celfed logs db-0 --cluster eu-1`,
		Args: cobra.MaximumNArgs(1),
	}
	o, flags := &logsOptions{}, cmd.Flags()
	flags.StringVarP(&o.Container, "container", "c", "", "the container (default: the Pod's default one)")
	flags.BoolVar(&o.allContainers, "all-containers", false, "every container, init containers too")
	flags.BoolVarP(&o.Follow, "follow", "f", false, "go on printing")
	flags.BoolVarP(&o.Previous, "previous", "p", false, "the container's previous run")
	flags.BoolVar(&o.Timestamps, "timestamps", false, "start each line with its time")
	flags.BoolVar(&o.prefix, "prefix", false, "start each line with its source, even if there is one")
	flags.Int64Var(&o.tail, "tail", -1, "only this many last lines of each log")
	flags.DurationVar(&o.since, "since", 0, "only lines newer than this")
	flags.StringVar(&o.sinceTime, "since-time", "", "only lines after this RFC 3339 time")
	flags.IntVar(&o.most, "max-log-requests", 50, "most logs to follow at once")
	chosen := addFleetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && chosen.selector == "" && chosen.where == "" {
			return errors.New("give a Pod, TYPE/NAME, --selector or --where")
		}
		if err := o.complete(); err != nil {
			return err
		}
		c, err := chosen.connect(cmd)
		if err != nil {
			return err
		}
		pods, err := c.findPods(cmd.Context(), strings.Join(args, ""))
		if err != nil {
			return err
		}
		return o.print(cmd, c, o.logsOf(pods))
	}
	return cmd
}

func (o *logsOptions) complete() error {
	if o.tail >= 0 {
		o.TailLines = &o.tail
	}
	if o.since != 0 {
		o.SinceSeconds = new(int64(math.Ceil(o.since.Seconds())))
	}
	if o.sinceTime != "" {
		at, err := time.Parse(time.RFC3339, o.sinceTime)
		if err != nil {
			return fmt.Errorf("--since-time: %w", err)
		}
		o.SinceTime = &metav1.Time{Time: at}
	}
	return nil
}

func (c *fleetClient) collect(ctx context.Context, kind, name string) (found []*unstructured.Unstructured, err error) {
	mapping, err := c.resolve(kind)
	if err != nil {
		return nil, err
	}
	_, err = c.list(ctx, wanted{mapping, name}, metav1.IncludeObject, func(page *metav1.Table) error {
		for _, row := range page.Rows {
			found = append(found, objectOf(row))
		}
		return nil
	})
	if err == nil && len(found) == 0 && name != "" {
		err = output.Failure(apierrors.NewNotFound(mapping.Resource.GroupResource(), name))
	}
	return found, err
}

func (c *fleetClient) findPods(ctx context.Context, argument string) ([]*unstructured.Unstructured, error) {
	kind, name, typed := strings.Cut(argument, "/")
	if !typed {
		kind, name = "pods", argument
	} else if name == "" {
		return nil, fmt.Errorf("%q is not TYPE/NAME", argument)
	}
	mapping, err := c.resolve(kind)
	if err != nil {
		return nil, err
	}
	if mapping.Resource.GroupResource() != corev1.Resource("pods") {
		return c.podsOf(ctx, kind, name)
	}
	pods, err := c.collect(ctx, kind, name)
	if err != nil || name == "" || len(pods) == 1 {
		return pods, err
	}
	var places []string
	for _, pod := range pods {
		places = append(places, pod.GetLabels()[view.ClusterLabel]+" in "+pod.GetNamespace())
	}
	return nil, fmt.Errorf("pod %q is ambiguous: it is on %s; choose with --cluster", name, strings.Join(places, ", "))
}

// podsOf returns the Pods that each copy selects on its own member. The flags narrow those Pods.
func (c *fleetClient) podsOf(ctx context.Context, kind, name string) (pods []*unstructured.Unstructured, err error) {
	unfiltered := *c
	unfiltered.labels, unfiltered.fields, unfiltered.filter = c.among, fields.Everything(), nil
	owners, err := unfiltered.collect(ctx, kind, name)
	if err != nil {
		return nil, err
	}
	for _, owner := range owners {
		selector, err := podSelectorOf(owner)
		if err != nil {
			return nil, err
		}
		own, _ := selector.Requirements()
		there, _ := labels.SelectorFromValidatedSet(labels.Set{view.ClusterLabel: owner.GetLabels()[view.ClusterLabel]}).Requirements()
		narrowed := *c
		narrowed.labels = c.labels.Add(own...).Add(there...)
		found, err := narrowed.collect(ctx, "pods", "")
		if err != nil {
			return nil, err
		}
		pods = append(pods, slices.DeleteFunc(found, func(pod *unstructured.Unstructured) bool { return pod.GetNamespace() != owner.GetNamespace() })...)
	}
	return pods, nil
}

func podSelectorOf(owner *unstructured.Unstructured) (labels.Selector, error) {
	if plain, _, err := unstructured.NestedStringMap(owner.Object, "spec", "selector"); err == nil && len(plain) > 0 {
		return labels.ValidatedSelectorFromSet(plain)
	}
	var selector metav1.LabelSelector
	content, _, _ := unstructured.NestedMap(owner.Object, "spec", "selector")
	if len(content) == 0 || runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(content, &selector, true) != nil {
		return nil, fmt.Errorf("%s %q selects no Pods", owner.GetKind(), owner.GetName())
	}
	return metav1.LabelSelectorAsSelector(&selector)
}

func (o *logsOptions) logsOf(pods []*unstructured.Unstructured) (logs []containerLog) {
	for _, pod := range pods {
		names := containerNames(pod, "containers")
		switch preferred := pod.GetAnnotations()["kubectl.kubernetes.io/default-container"]; {
		case o.Container != "":
			names = []string{o.Container}
		case o.allContainers:
			names = append(containerNames(pod, "initContainers"), names...)
		case slices.Contains(names, preferred):
			names = []string{preferred}
		default:
			names = names[:min(1, len(names))]
		}
		for _, name := range names {
			logs = append(logs, containerLog{pod.GetLabels()[view.ClusterLabel], pod.GetNamespace(), pod.GetName(), name})
		}
	}
	return logs
}

func containerNames(pod *unstructured.Unstructured, field string) (names []string) {
	containers, _, _ := unstructured.NestedSlice(pod.Object, "spec", field)
	for _, entry := range containers {
		container, _ := entry.(map[string]any)
		names = append(names, fmt.Sprint(container["name"]))
	}
	return names
}

// print goes on with the other logs when one fails.
func (o *logsOptions) print(cmd *cobra.Command, c *fleetClient, logs []containerLog) error {
	if len(logs) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No resources found")
	}
	if o.Follow && len(logs) > o.most {
		return fmt.Errorf("there are %d logs to follow; narrow them, or raise --max-log-requests from %d", len(logs), o.most)
	}
	var printing sync.Mutex
	var reading sync.WaitGroup
	errs := make([]error, len(logs))
	for i, log := range logs {
		var prefix string
		if o.prefix || len(logs) > 1 {
			prefix = "[" + output.Printable(log.String()) + "] "
		}
		reading.Go(func() {
			err := o.read(cmd.Context(), c, log, func(line string) error {
				printing.Lock()
				defer printing.Unlock()
				_, err := io.WriteString(cmd.OutOrStdout(), prefix+line+"\n")
				return err
			})
			if err == nil {
				return
			}
			errs[i] = fmt.Errorf("%s: %w", log, err)
			if o.Follow && len(logs) > 1 && cmd.Context().Err() == nil { // the others may never end
				printing.Lock()
				defer printing.Unlock()
				output.Warnf(cmd.ErrOrStderr(), "no longer following %v", errs[i])
			}
		})
		if !o.Follow {
			reading.Wait()
		}
	}
	reading.Wait()
	return output.Failure(errors.Join(errs...))
}

func (o *logsOptions) read(ctx context.Context, c *fleetClient, log containerLog, each func(line string) error) error {
	options := o.PodLogOptions
	options.Container = log.container
	stream, err := c.core.Pods(log.namespace).GetLogs(view.Qualify(log.pod, log.cluster), &options).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	for lines := bufio.NewReader(stream); ; {
		line, err := lines.ReadString('\n')
		if line != "" {
			if err := each(strings.TrimSuffix(line, "\n")); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
