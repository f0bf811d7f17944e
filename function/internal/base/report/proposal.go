package report

import (
	"fmt"
	"slices"
	"strings"
)

// Proposal is a value as it is written, and the value that was probably meant.
type Proposal struct {
	// At is where the value is written. If it is zero, that is the result's own place.
	At Place
	// Key names the value where the result's place does not, as "namespace" in a patch's target.
	Key string
	// Proposed is "" if the key should be left out.
	Current, Proposed string
}

// Propose adds a correction of the value at the result's place, unless proposed is "".
// Neither value may come from a Secret.
func (r *Result) Propose(current, proposed string) *Result {
	return r.ProposeAt(Place{}, current, proposed)
}

// ProposeAt is Propose for a value that is written elsewhere than at the result's place.
func (r *Result) ProposeAt(at Place, current, proposed string) *Result {
	if proposed != "" {
		r.Proposals = append(slices.Clip(r.Proposals), Proposal{At: at, Current: current, Proposed: proposed})
	}
	return r
}

// OnlyProposal returns the correction, if the result has exactly one and it replaces a value.
func (r *Result) OnlyProposal() (Proposal, bool) {
	if len(r.Proposals) != 1 || r.Proposals[0].Proposed == "" {
		return Proposal{}, false
	}
	return r.Proposals[0], true
}

// Help words the proposals and the suggestion for people. It is "" if there are none.
func (r *Result) Help() string {
	if len(r.Proposals) == 0 {
		return r.Suggestion
	}
	meant := make([]string, len(r.Proposals))
	for i, p := range r.Proposals {
		switch {
		case p.Proposed == "":
			meant[i] = "to leave out the " + p.Key
		case p.Key != "":
			meant[i] = p.Key + ": " + p.Proposed
		default:
			meant[i] = p.Proposed
		}
	}
	if r.Suggestion != "" {
		return didYouMean(strings.Join(meant, ", ")) + " If not, " + r.Suggestion
	}
	return didYouMean(strings.Join(meant, ", "))
}

// WithGuess returns an error that is no result, such as a mistake on the command line, with the
// word that was probably meant, if there is one.
func WithGuess(err error, meant string) error {
	if meant == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, didYouMean(meant))
}

func didYouMean(meant string) string { return "did you mean " + meant + "?" }
