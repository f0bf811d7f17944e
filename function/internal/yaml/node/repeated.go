package node

// RepeatedKey returns the earlier of two equal keys in a map's text, or nil. The map has the later.
func (n *Node) RepeatedKey() *Node { return n.noted().repeatedKey }
