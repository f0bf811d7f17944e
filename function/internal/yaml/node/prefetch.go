package node

import "runtime"

// Prefetch brings some nodes, their children and the children's texts into the processor's cache.
// A walk of one tree waits for each load in turn. The loads of each loop here are independent, so
// their waits overlap.
func Prefetch(nodes []*Node) {
	read := 0
	for _, n := range nodes {
		read += int(n.Kind())
	}
	for _, n := range nodes {
		if n != nil {
			for _, kid := range n.kids() {
				read += int(kid.Kind())
			}
		}
	}
	for _, n := range nodes {
		if n != nil {
			for _, kid := range n.kids() {
				if text := kid.Text(); text != "" {
					read += int(text[0])
				}
			}
		}
	}
	runtime.KeepAlive(read)
}
