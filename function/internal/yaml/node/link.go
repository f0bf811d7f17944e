package node

// LinkID identifies, to the step that made the link, what a piece of text was copied from.
type LinkID int32

// Link ties the bytes from Start up to End of a scalar's text to their source.
// A value that overwrites the scalar has no links, which is what ends them.
type Link struct {
	ID         LinkID
	Start, End int
}

// Links returns a scalar's links in the order of its text. The caller must not change them.
func (n *Node) Links() []Link { return n.noted().links }

// WithLinks returns the scalar with exactly these links.
func (n *Node) WithLinks(links []Link) *Node {
	if len(links) == 0 && len(n.Links()) == 0 {
		return n
	}
	edited := n.withOwnNotes()
	edited.notes.links = links
	return edited
}
