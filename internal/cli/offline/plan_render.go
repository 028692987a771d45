package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/internal/input"
	"github.com/celfed/celfed/internal/manifest"
	"github.com/celfed/celfed/policies"
)

// renderCopies writes DIRECTORY/CLUSTER/NAMESPACE/NAME.yaml for each copy, and removes what an earlier
// run wrote for copies that have gone. A held copy's file stays as it is, like the copy itself.
func renderCopies(ctx context.Context, directory string, plan *input.Plan) error {
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(directory) // no name or link can lead out of it
	if err != nil {
		return err
	}
	defer root.Close()

	current := map[string]bool{}
	for _, decision := range plan.Decisions {
		copies, err := plan.Copies(ctx, decision)
		if err != nil {
			return err
		}
		for cluster, object := range copies {
			file := copyPath(cluster, decision.Key)
			if current[file] = true; object == nil {
				continue
			}
			text, err := yaml.Marshal(object.Object)
			if err != nil {
				return err
			}
			if err := writeRendered(root, file, text, decision.Key.Group == "" && decision.Key.Kind == "Secret"); err != nil {
				return err
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return removeStale(root, current)
}

// copyPath puts cluster-scoped objects in a folder that sorts before every namespace's, so that
// `kubectl apply -R` creates a Namespace before its contents.
func copyPath(cluster string, key policies.Key) string {
	const longest = 200 // file systems allow 255 bytes
	name := key.PlacementName().Name
	if len(name) > longest {
		name = name[:longest-len("-01234567")] + name[strings.LastIndexByte(name, '-'):]
	}
	return path.Join(cluster, cmp.Or(key.Namespace, "0.cluster"), name+".yaml")
}

func writeRendered(root *os.Root, file string, text []byte, secret bool) error {
	ours, err := isRendered(root, file)
	if err == nil && !ours {
		return fmt.Errorf("%s was not written by celfed plan; move it away, or choose another directory", path.Join(root.Name(), file))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := root.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if secret {
		mode = 0o600
	}
	return root.WriteFile(file, append([]byte(manifest.RenderedHeader+"\n"), text...), mode)
}

// isRendered is true of the only files that are ever replaced or removed.
func isRendered(root *os.Root, name string) (bool, error) {
	file, err := root.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(manifest.RenderedHeader))))
	return string(start) == manifest.RenderedHeader, err
}

func removeStale(root *os.Root, current map[string]bool) error {
	files, err := fs.Glob(root.FS(), "*/*/*.yaml")
	if err != nil {
		return err
	}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return current[file] }) {
		if ours, _ := isRendered(root, file); !ours { // one that cannot be read is not known to be ours
			continue
		}
		if err := root.Remove(file); err != nil {
			return err
		}
		// These fail, as they should, while a folder holds anything else.
		_ = root.Remove(path.Dir(file))
		_ = root.Remove(path.Dir(path.Dir(file)))
	}
	return nil
}
