package chartrepo

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"go.yaml.in/yaml/v3"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// helmConfig returns the file that a variable names, or else its place in helm's folder.
func helmConfig(variable, name string) string {
	base, _ := os.UserConfigDir()
	if runtime.GOOS == "darwin" {
		base = filepath.Join(base, "..", "Preferences")
	}
	home := cmp.Or(os.Getenv("HELM_CONFIG_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), base), "helm"))
	return cmp.Or(os.Getenv(variable), filepath.Join(home, name))
}

// registryLogin returns that of `helm registry login`, or else of `docker login`. Broken settings give
// none, since most charts need none.
func registryLogin(ctx context.Context, host string) (login auth.Credential, _ error) {
	var options credentials.StoreOptions
	file := helmConfig("HELM_REGISTRY_CONFIG", "registry/config.json")
	if store, err := credentials.NewStore(file, options); err == nil {
		login, _ = credentials.Credential(store)(ctx, host)
	}
	if store, err := credentials.NewStoreFromDocker(options); err == nil && login == auth.EmptyCredential {
		login, _ = credentials.Credential(store)(ctx, host)
	}
	return login, nil
}

// repositoryLogin returns the one that `helm repo add` has for this very URL, or nil.
func repositoryLogin(address string) *url.Userinfo {
	var file struct {
		Repositories []struct{ URL, Username, Password string }
	}
	text, _ := os.ReadFile(helmConfig("HELM_REPOSITORY_CONFIG", "repositories.yaml"))
	_ = yaml.Unmarshal(text, &file)
	for _, repo := range file.Repositories {
		if repo.Username != "" && strings.TrimSuffix(repo.URL, "/") == strings.TrimSuffix(address, "/") {
			return url.UserPassword(repo.Username, repo.Password)
		}
	}
	return nil
}
