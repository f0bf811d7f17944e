package fill

import (
	"text/template/parse"
)

// The functions that meter adds to a template.
const (
	weighFunction = "laminateWeigh"
	callFunction  = "laminateCall"
)

// meter makes a template spend as it runs, since text/template has no way to stop one. It puts an
// empty write in each block and after each action, and weighs each value before it is printed.
func (b *Budget) meter(block *parse.ListNode, depth int) {
	if block == nil || b.refuseIf(depth > mostDepth, errTooDeep) != nil {
		return
	}
	step := &parse.TextNode{NodeType: parse.NodeText}
	metered := []parse.Node{step}
	for _, n := range block.Nodes {
		var branch parse.BranchNode
		switch n := n.(type) {
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		case *parse.TemplateNode:
			weighCompared(n.Pipe)
			metered = append(metered, &parse.ActionNode{Pipe: &parse.PipeNode{Cmds: command(callFunction)}})
		case *parse.ActionNode:
			weighCompared(n.Pipe)
			if len(n.Pipe.Decl) == 0 {
				n.Pipe.Cmds = append(n.Pipe.Cmds, command(weighFunction)...)
			}
		}
		weighCompared(branch.Pipe)
		b.meter(branch.List, depth+1)
		b.meter(branch.ElseList, depth+1)
		metered = append(metered, n, step)
	}
	block.Nodes = metered
}

// weighCompared has the operands of eq and ne weighed, since their error prints a map or a list whole.
func weighCompared(n parse.Node) {
	if chain, isChain := n.(*parse.ChainNode); isChain {
		n = chain.Node
	}
	pipe, _ := n.(*parse.PipeNode)
	if pipe == nil {
		return
	}
	var commands []*parse.CommandNode
	for i, c := range pipe.Cmds {
		function, _ := c.Args[0].(*parse.IdentifierNode)
		compares := function != nil && (function.Ident == "eq" || function.Ident == "ne")
		if compares && i > 0 {
			commands = append(commands, command(weighFunction)...)
		}
		for j, arg := range c.Args {
			if weighCompared(arg); compares && j > 0 {
				c.Args[j] = &parse.PipeNode{Pos: arg.Position(), Cmds: command(weighFunction, arg)}
			}
		}
		commands = append(commands, c)
	}
	pipe.Cmds = commands
}

func command(function string, args ...parse.Node) []*parse.CommandNode {
	return []*parse.CommandNode{{Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)}}
}
