package node

import "cmp"

// Quirk: kustomize's own tree holds a few things that decide whether it can go on. They are kept
// here only to tell where it differs.

// Reading says what kustomize makes of a document, where it reads a file as Kubernetes objects.
type Reading uint8

// The readings.
const (
	// ReadAlike is for nearly all documents.
	ReadAlike Reading = iota
	// DroppedAfterFirst is for a document that no line of --- between two line feeds sets apart.
	DroppedAfterFirst
	// DroppedInUTF16 is for all but the first document of a UTF-16 file.
	DroppedInUTF16
	// CutFromDirective is for a document after a line such as %YAML 1.1, on which kustomize fails.
	CutFromDirective
)

// Reading returns what kustomize makes of a document that Parse has returned.
func (n *Node) Reading() Reading { return n.noted().reading }

func (n *Node) withReading(reading Reading) *Node {
	if reading == n.Reading() {
		return n
	}
	edited := n.withOwnNotes()
	edited.notes.reading = reading
	return edited
}

// FormerKind returns the kind that a scalar had before it inherited quotes or got a text of another
// kind, or Null if it had no other. kustomize keeps that kind as a tag, and fails on a text that does not spell it.
func (n *Node) FormerKind() Kind { return n.noted().formerKind }

// WithFormerKind returns the scalar with a FormerKind.
func (n *Node) WithFormerKind(kind Kind) *Node {
	if n.FormerKind() == kind {
		return n
	}
	edited := n.withOwnNotes()
	edited.notes.formerKind = kind
	return edited
}

// WithPlainKeys returns a map as kustomize builds one from Go strings, with no quotes on a key such
// as "443". It stays a string here, while kustomize goes on to read it as a number.
func WithPlainKeys(n *Node) *Node {
	edited := n
	for i := 0; i < len(n.kids()); i += 2 {
		if key := n.kids()[i]; key.style.Quoted() && Resolve(key.text()) != String {
			if edited == n {
				edited = n.withOwnChildren(0)
			}
			edited.kids()[i] = key.WithStyle(Plain)
		}
	}
	return edited
}

// RepeatedValue returns the value that RepeatedKey had, where that is not nil.
func (n *Node) RepeatedValue() *Node { return n.notes.repeatedValue }

// NearestComment returns the comment on a node's line, or else the one above it.
func (n *Node) NearestComment() string { return cmp.Or(n.noted().line, n.noted().head) }
