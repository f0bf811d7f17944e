package helm

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/laminate-fn/laminate/function/internal/base/digest"
	"github.com/laminate-fn/laminate/function/internal/input/helmchart"
)

// The limits of an archive, with those that it holds. The size is helm's own limit.
const (
	maxUnpackedSize = 100 << 20
	maxPacking      = 10
)

var errTooLarge = fmt.Errorf("it unpacks to more than %d MiB", maxUnpackedSize>>20)

// chartFiles holds a chart by the paths in it. Its packed subcharts are unpacked.
type chartFiles map[string][]byte

// add puts a file into the chart, or a packed subchart's files into a folder of the same name.
// room is how many bytes may still be unpacked.
func (c chartFiles) add(name string, data []byte, room *io.LimitedReader) error {
	if !isSubchart(strings.Split(name, "/")) || path.Ext(name) != ".tgz" {
		c[name] = data
		return nil
	}
	if strings.Count(name, "charts/") > maxPacking {
		return fmt.Errorf("it is packed more than %d deep", maxPacking)
	}
	return c.unpack(strings.TrimSuffix(name, ".tgz"), data, room)
}

func isSubchart(names []string) bool {
	return len(names) >= 2 && names[0] == "charts" && (len(names) == 2 || isSubchart(names[2:]))
}

func newRoom() *io.LimitedReader { return &io.LimitedReader{N: maxUnpackedSize} }

// unpack adds the files of an archive below a folder.
func (c chartFiles) unpack(folder string, archive []byte, room *io.LimitedReader) error {
	return readArchive(archive, room, func(name string, data []byte) error {
		return c.add(path.Join(folder, name), data, room)
	})
}

// readArchive passes each file to use. Like helm, it drops the first name of each path.
func readArchive(archive []byte, room *io.LimitedReader, use func(name string, data []byte) error) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return errors.New("it is not a gzipped archive")
	}
	for entries := tar.NewReader(room); ; {
		room.R = unzipped
		header, err := entries.Next()
		var data []byte
		switch {
		case room.N <= 0 || err == nil && header.Size > room.N:
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.size"] != "" ||
			header.PAXRecords["GNU.sparse.realsize"] != "":
			room.N -= header.Size // its holes are not read from the archive
		case header.Typeflag != tar.TypeReg:
			continue
		}
		_, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/")
		if name = path.Clean(name); name == "." || !fs.ValidPath(name) {
			return fmt.Errorf("its file %q lies outside the chart's folder", header.Name)
		}
		if data, err = io.ReadAll(entries); err == nil {
			err = use(name, data)
		}
		if err != nil {
			return err
		}
	}
}

// pack returns an archive for helm. It is not compressed, since it is read once.
func (c chartFiles) pack() ([]byte, error) {
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression) // the level is valid
	entries := tar.NewWriter(zipped)
	for _, name := range c.names() {
		if err := entries.WriteHeader(&tar.Header{Name: "chart/" + name, Size: int64(len(c[name]))}); err != nil {
			return nil, err
		}
		if _, err := entries.Write(c[name]); err != nil {
			return nil, err
		}
	}
	err := cmp.Or(entries.Close(), zipped.Close())
	return archive.Bytes(), err
}

func (c chartFiles) names() []string { return slices.Sorted(maps.Keys(c)) }

func (c chartFiles) digest() string {
	var parts []string
	for _, name := range c.names() {
		parts = append(parts, name, string(c[name]))
	}
	return digest.Of(parts...)
}

// metadata reads the Chart.yaml in a folder, which is "." for the chart's own.
func (c chartFiles) metadata(folder string) (helmchart.Metadata, error) {
	if _, found := c[path.Join(folder, "Chart.yaml")]; !found {
		return helmchart.Metadata{}, errors.New("it has no Chart.yaml")
	}
	metadata, err := helmchart.ReadMetadata(func(name string) []byte { return c[path.Join(folder, name)] })
	if err != nil {
		return metadata, fmt.Errorf("its Chart.yaml cannot be read: %w", err)
	}
	return metadata, nil
}

// subcharts returns the names of the charts in the folder charts.
func (c chartFiles) subcharts() (names []string) {
	for name := range c {
		if matches, _ := path.Match("charts/*/Chart.yaml", name); matches {
			metadata, _ := c.metadata(path.Dir(name))
			names = append(names, metadata.Name)
		}
	}
	return names
}
