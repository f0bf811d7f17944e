package host

import (
	"bufio"
	"io"

	"github.com/laminate-fn/laminate/function/internal/host/config"
	"github.com/laminate-fn/laminate/function/internal/node"
	"github.com/laminate-fn/laminate/function/internal/option"
	"github.com/laminate-fn/laminate/function/internal/report"
	"github.com/laminate-fn/laminate/function/internal/source"
)

// Pack writes a ResourceList from which the function repeats the snapshot's build. Every
// file goes into the Overlay byte for byte, so that results keep their lines and generators their hashes.
func Pack(w io.Writer, snapshot source.Snapshot, options option.Options) error {
	overlay := config.Overlay{Options: options, Attachments: config.Attachments{Files: snapshot.Files, Carried: snapshot.Carried}}
	overlay.Path.Value, overlay.Mode.Value = snapshot.Root, config.Replace

	// With kind last, a list that is cut short is no ResourceList.
	var nowhere report.Place
	list := node.NewMap(nowhere).
		With("apiVersion", node.NewString(listVersion, nowhere)).
		With("functionConfig", overlay.Document("packed")).
		With("items", node.NewList(nowhere)).
		With("kind", node.NewString(listKind, nowhere))
	out := bufio.NewWriterSize(w, 64<<10)
	if err := Encode(out, list.YAML()); err != nil {
		return err
	}
	return out.Flush()
}
