package node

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
func (n *Node) Reading() Reading {
	if n == nil || n.notes == nil {
		return ReadAlike
	}
	return n.notes.reading
}

func (n *Node) withReading(reading Reading) *Node {
	if reading == n.Reading() {
		return n
	}
	edited := n.withOwnNotes()
	edited.notes.reading = reading
	return edited
}

// QuotedKind returns the kind that a string had before it inherited quotes, or Null if it had no
// other. kustomize keeps that kind as a tag, and fails on a later text that does not spell it.
func (n *Node) QuotedKind() Kind { return n.quotedKind }

// WithQuotedKind returns the string with a QuotedKind.
func (n *Node) WithQuotedKind(kind Kind) *Node {
	if n.quotedKind == kind {
		return n
	}
	edited := *n
	edited.quotedKind = kind
	return &edited
}

// WithPlainKeys returns a map with no quotes on its keys, as kustomize builds one from Go strings.
// The keys stay strings here, while kustomize goes on to read 443 as a number.
func WithPlainKeys(n *Node) *Node {
	pairs := make([]*Node, 0, len(n.kids))
	for key, value := range n.Fields() {
		pairs = append(pairs, key.WithStyle(Plain), value)
	}
	return n.WithChildren(pairs)
}

// RepeatedValue returns the value that RepeatedKey had, where that is not nil.
func (n *Node) RepeatedValue() *Node { return n.notes.repeatedValue }

// NearestComment returns the comment on a node's line, or else the one above it.
func (n *Node) NearestComment() string {
	switch {
	case n == nil || n.notes == nil:
		return ""
	case n.notes.line != "":
		return n.notes.line
	}
	return n.notes.head
}
