package chartrepo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
	"github.com/laminate-fn/laminate/function/internal/input/hosts"
)

const (
	maxLayerSize = 100 << 20
	// The time for a list of tags or a manifest, and for a layer.
	lookUpTime   = time.Minute
	downloadTime = 5 * time.Minute
)

func (r request) fromRegistry(ctx context.Context) (Archive, error) {
	repo, err := r.repository()
	if err != nil {
		return Archive{}, err
	}
	var archive Archive
	if r.Digest == "" {
		if archive.Tag, err = r.chooseTag(ctx, repo); err != nil {
			return Archive{}, err
		}
	}
	manifest, err := r.manifest(ctx, repo, cmp.Or(r.Digest, archive.Tag))
	if err != nil {
		return Archive{}, err
	}
	archive.Digest = digest.FromBytes(manifest).String()
	layer, err := r.chooseLayer(manifest)
	if err != nil {
		return Archive{}, err
	}
	archive.Data, err = r.content(keyIn(repo, "layer", layer.Digest.String()), func() ([]byte, error) {
		return within(ctx, downloadTime, func(ctx context.Context) ([]byte, error) {
			return content.FetchAll(ctx, repo.Blobs(), layer) // which checks the digest
		})
	})
	return archive, err
}

// repository returns a client that keeps to the rule on hosts, and has the user's logins.
func (r request) repository() (*remote.Repository, error) {
	address := strings.TrimSuffix(strings.TrimPrefix(r.URL, "oci://"), "/")
	repo, err := remote.NewRepository(strings.TrimSuffix(address+"/"+r.Name, "/"))
	if err != nil {
		return nil, errors.New("it is not a valid name in a registry")
	}
	client := &auth.Client{
		Client: &http.Client{Transport: retry.NewTransport(r.network.Hosts.Client().Transport)},
		Cache:  auth.NewCache(),
	}
	// A change could otherwise have a password sent in the clear.
	if host, _ := hosts.Of(r.URL); !r.PlainHTTP || host.SkipsProxy() {
		client.Credential = registryLogin
	}
	repo.Client, repo.PlainHTTP = client, r.PlainHTTP
	return repo, nil
}

func keyIn(repo *remote.Repository, kind, name string) fetch.Key {
	return fetch.KeyOf(kind, repo.Reference.Registry, repo.Reference.Repository, name)
}

// chooseTag lists the tags only for a range. A tag has "_" where its version has "+".
func (r request) chooseTag(ctx context.Context, repo *remote.Repository) (string, error) {
	if r.Tag != "" {
		return r.Tag, nil
	}
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(r.Version, "v")); err == nil && r.Name != "" {
		return strings.ReplaceAll(r.Version, "+", "_"), nil
	}
	listed, err := r.lookUp(ctx, keyIn(repo, "tags", ""), func(ctx context.Context) ([]byte, error) {
		tags, err := registry.Tags(ctx, repo)
		return []byte(strings.Join(tags, " ")), err
	})
	if err != nil {
		return "", err
	}
	if len(listed) == 0 {
		return "", r.missing("is not in that registry")
	}
	filter, err := regexp.Compile(r.TagFilter)
	if err != nil {
		return "", fmt.Errorf("the filter for its tags is not valid: %w", err)
	}
	tags := collect.Filter(strings.Fields(string(listed)), filter.MatchString)
	chosen, err := r.choose(collect.Map(tags, func(tag string) string { return strings.ReplaceAll(tag, "_", "+") }))
	if err != nil {
		return "", err
	}
	return tags[chosen], nil
}

func (r request) manifest(ctx context.Context, repo *remote.Repository, reference string) ([]byte, error) {
	manifest, err := r.lookUp(ctx, keyIn(repo, "manifest", reference), func(ctx context.Context) ([]byte, error) {
		_, manifest, err := oras.FetchBytes(ctx, repo, reference, oras.DefaultFetchBytesOptions)
		return manifest, err
	})
	if err == nil && len(manifest) == 0 {
		return nil, r.missing("has no version %s", reference)
	}
	return manifest, err
}

func (r request) chooseLayer(data []byte) (oci.Descriptor, error) {
	var manifest oci.Manifest
	if err := json.Unmarshal(data, &manifest); err != nil {
		return oci.Descriptor{}, fmt.Errorf("its manifest cannot be read: %w", err)
	}
	mediaType := r.MediaType
	if r.Name != "" {
		mediaType = cmp.Or(mediaType, helmchart.MediaType)
	}
	i := slices.IndexFunc(manifest.Layers, func(layer oci.Descriptor) bool {
		return mediaType == "" || layer.MediaType == mediaType
	})
	switch {
	case i < 0:
		mediaType = cmp.Or(mediaType, helmchart.MediaType)
		return oci.Descriptor{}, fmt.Errorf("its artifact has no layer of the type %s", mediaType)
	case manifest.Layers[i].Size > maxLayerSize:
		return oci.Descriptor{}, fmt.Errorf("it is larger than %d MiB", maxLayerSize>>20)
	}
	return manifest.Layers[i], manifest.Layers[i].Digest.Validate()
}

// lookUp asks for what may change from run to run. The answer is empty if the registry lacks it.
func (r request) lookUp(ctx context.Context, key fetch.Key, ask func(context.Context) ([]byte, error)) ([]byte, error) {
	// A source without insecure must fail, though another of the same registry has it.
	once := fetch.KeyOf(string(key[:]), fmt.Sprint(r.PlainHTTP))
	answer, err := r.client.answers.Get(once, func() (fetch.Copy, error) {
		return r.network.Ask(key, Title(r.Remote), func() ([]byte, error) {
			data, err := within(ctx, lookUpTime, ask)
			if errors.Is(err, errdef.ErrNotFound) {
				return nil, nil
			}
			return data, err
		})
	})
	return answer.Data, err
}

// within limits the time of a request, and shortens its error.
func within(ctx context.Context, limit time.Duration, ask func(context.Context) ([]byte, error)) ([]byte, error) {
	ctx, stop := context.WithTimeout(ctx, limit)
	defer stop()
	data, err := ask(ctx)
	response, answered := errors.AsType[*errcode.ErrorResponse](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, errors.New("the registry did not answer in time")
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return nil, errors.New("the registry needs a login, as from `helm registry login`")
	case !answered:
		return data, err
	case response.StatusCode == http.StatusNotFound:
		return nil, errdef.ErrNotFound
	}
	return nil, fmt.Errorf("the registry answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}
