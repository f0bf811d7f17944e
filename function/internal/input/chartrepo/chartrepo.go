// Package chartrepo fetches charts from HTTP and OCI repositories, through the cache.
package chartrepo

import (
	"context"
	"errors"

	"github.com/laminate-fn/laminate/function/internal/input/fetch"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
)

// Client asks each repository once.
type Client struct{}

// Archive is a packed chart.
type Archive struct {
	Data []byte
	// Digest is that of an OCI artifact's manifest, and Tag the tag that led to it.
	Digest, Tag string
}

// Fetch returns the chart that a reference chooses.
func (c *Client) Fetch(context.Context, *fetch.Network, helmchart.Remote) (Archive, error) {
	return Archive{}, errors.ErrUnsupported
}

// Describe names a chart in results.
func Describe(remote helmchart.Remote) string { return "the chart " + remote.Name }
