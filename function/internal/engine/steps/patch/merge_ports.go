package patch

import (
	"cmp"
	"slices"

	"github.com/laminate-fn/laminate/function/internal/base/report"
	"github.com/laminate-fn/laminate/function/internal/kube/schema"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// Ports do not merge as in kustomize, which drops one of two that share a number and ignores a
// patch unless both sides agree on whether to spell out the protocol. Their order is kustomize's.

const protocolKey = "protocol"

func isPortList(keys []string) bool {
	return len(keys) == 2 && keys[1] == protocolKey && (keys[0] == "port" || keys[0] == "containerPort")
}

type portID struct{ number, protocol string }

// portMerge is the merge of one list of ports.
type portMerge struct {
	Merger
	numberKey string
	itemType  *schema.Type
	// inPlace is set if any port gives a protocol. Otherwise a patched port moves to the front.
	inPlace bool
}

func (m Merger) mergePorts(s sides, keys []string, t *schema.Type) ([]*node.Node, *report.Result) {
	hasProtocol := func(port *node.Node) bool { return keyText(port, protocolKey) != "" }
	p := portMerge{Merger: m, numberKey: keys[0], itemType: t}
	p.inPlace = slices.ContainsFunc(s.target.Items(), hasProtocol) || slices.ContainsFunc(s.patch.Items(), hasProtocol)
	var (
		ports []*node.Node
		fault *report.Result
	)
	if s.adopted {
		ports, fault = p.adoptAll(s.patch.Items())
	} else {
		ports, fault = p.patch(s.target.Items(), s.patch.Items())
	}
	return slices.DeleteFunc(ports, isNullOrEmptyMap), fault
}

func (p portMerge) id(port *node.Node) portID {
	return portID{keyText(port, p.numberKey), cmp.Or(keyText(port, protocolKey), "TCP")}
}

// group returns the positions of each port that has a number.
func (p portMerge) group(ports []*node.Node) map[portID][]int {
	positions := make(map[portID][]int, len(ports))
	for i, port := range ports {
		if id := p.id(port); id.number != "" {
			positions[id] = append(positions[id], i)
		}
	}
	return positions
}

// patch returns the merged ports, with nil in place of each that moved or went.
func (p portMerge) patch(old, given []*node.Node) ([]*node.Node, *report.Result) {
	front, rest := make([]*node.Node, len(given)), slices.Clone(old)
	targets, mentions := p.group(old), p.group(given)
	for i, port := range given {
		id := p.id(port)
		if id.number == "" || mentions[id][0] != i {
			continue
		}
		at, s := -1, sides{patch: port}
		if len(targets[id]) > 0 {
			at = preferNamed(old, targets[id], keyText(port, "name"))
			s.target = old[at]
		}
		merged, fault := p.merge(s, p.itemType)
		switch {
		case fault != nil:
			return nil, inItem(i, fault)
		case merged == nil:
			for _, at := range targets[id] {
				rest[at] = nil
			}
		case at < 0:
			front[i] = merged
		case p.inPlace:
			rest[at] = merged
		default:
			front[i], rest[at] = merged, nil
		}
	}
	for i, port := range rest {
		if port == old[i] {
			var fault *report.Result
			if rest[i], fault = p.merge(sides{target: port}, p.itemType); fault != nil {
				return nil, inItem(i, fault)
			}
		}
	}
	return slices.Concat(front, rest), nil
}

// preferNamed picks among ports with one number and protocol: that of the given name, or the first.
func preferNamed(ports []*node.Node, positions []int, name string) int {
	i := slices.IndexFunc(positions, func(at int) bool { return keyText(ports[at], "name") == name })
	return positions[max(i, 0)]
}

// adoptAll returns the ports of a list that comes whole from the patch. Of several with one
// number and protocol, the last stands for all, as written.
func (p portMerge) adoptAll(given []*node.Node) ([]*node.Node, *report.Result) {
	ports := make([]*node.Node, len(given))
	mentions := p.group(given)
	for i, port := range given {
		same := mentions[p.id(port)]
		if len(same) == 0 {
			ports[i] = port
		}
		if len(same) == 0 || same[0] != i {
			continue
		}
		merged, fault := p.merge(adopt(port), p.itemType)
		switch last := same[len(same)-1]; {
		case fault != nil:
			return nil, inItem(i, fault)
		case merged == nil, last == i:
			ports[i] = merged
		case p.inPlace:
			ports[last] = given[last]
		default:
			ports[i] = given[last]
		}
	}
	return ports, nil
}
