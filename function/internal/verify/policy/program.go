package policy

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	admission "k8s.io/apiserver/pkg/admission/plugin/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/inspect"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// program is a compiled ValidatingAdmissionPolicy.
type program struct {
	compiler                *admission.CompositedCompiler
	conditions, validations []rule
	ignoresErrors           bool
	// holdsSecret is set if a controller has filled a Secret's value into the policy.
	holdsSecret bool
	// faults are the expressions that do not compile. With any, there are no rules.
	faults []failure
}

// rule is a match condition or a validation.
type rule struct {
	entry *node.Node
	test  cel.Program
	// message is nil if there is no messageExpression.
	message cel.Program
}

// expression is CEL in the form that the server's compiler takes.
type expression struct {
	name, source string
	result       *cel.Type
}

func (e expression) GetName() string          { return e.name }
func (e expression) GetExpression() string    { return e.source }
func (e expression) ReturnTypes() []*cel.Type { return []*cel.Type{e.result} }

var baseEnvironment = sync.OnceValue(func() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
})

func compile(spec *node.Node) *program {
	compiler, err := admission.NewCompositedCompiler(baseEnvironment())
	if err != nil {
		return &program{}
	}
	declared := admission.OptionalVariableDeclarations{HasParams: !spec.Get("paramKind").IsNull(), HasAuthorizer: true}
	var faults []failure
	programOf := func(source *node.Node, result admission.CompilationResult) cel.Program {
		if result.Error != nil {
			cause, _, _ := strings.Cut(result.Error.Detail, "\n") // the next lines quote the expression
			cause = strings.Replace(cause, "compilation failed: ERROR: <input>:", "at ", 1)
			faults = append(faults, failure{source: source, message: cause})
		}
		return result.Program
	}
	for _, entry := range spec.Get("variables").Items() {
		source := entry.Get("expression")
		variable := expression{entry.Get("name").Text(), source.Text(), cel.AnyType}
		programOf(source, compiler.CompileAndStoreVariable(variable, declared, environment.StoredExpressions))
	}
	compileOne := func(source *node.Node, result *cel.Type) cel.Program {
		e := expression{source: source.Text(), result: result}
		return programOf(source, compiler.CompileCELExpression(e, declared, environment.StoredExpressions))
	}
	rulesOf := func(entries *node.Node) (rules []rule) {
		for _, entry := range entries.Items() {
			r := rule{entry: entry, test: compileOne(entry.Get("expression"), cel.BoolType)}
			if source := entry.Get("messageExpression"); source.TextOrEmpty() != "" {
				r.message = compileOne(source, cel.StringType)
			}
			rules = append(rules, r)
		}
		return rules
	}
	conditions, validations := rulesOf(spec.Get("matchConditions")), rulesOf(spec.Get("validations"))
	if len(faults) > 0 {
		return &program{faults: faults}
	}
	return &program{
		compiler:      compiler,
		conditions:    conditions,
		validations:   validations,
		ignoresErrors: spec.Get("failurePolicy").Text() == "Ignore",
		holdsSecret:   len(node.SecretsIn(spec)) > 0,
	}
}

// inputs are what an expression can read.
type inputs struct {
	req               *request
	params, namespace *node.Node
	// budget is the cost that the policy may still spend on the request.
	budget *int64
}

// evaluation is one run of an expression, with what it has read.
type evaluation struct {
	*reader
	value ref.Val
	err   error
}

// evaluate computes the policy's variables anew, so that what they read counts for this expression.
func (p *program) evaluate(compiled cel.Program, in inputs, skipped map[*node.Node]bool) evaluation {
	r := newReader(in.req.object(), skipped)
	if *in.budget < 0 { // the server computes less than we do, so its verdict is not known
		return evaluation{reader: r, value: r.unknown()}
	}
	lazily := func(root func() *node.Node) func() ref.Val {
		return func() ref.Val { return r.NativeToValue(inspect.New(inspect.Document{Root: root()})) }
	}
	variables := map[string]any{
		admission.ObjectVarName:                    func() ref.Val { return r.NativeToValue(r.object) },
		admission.OldObjectVarName:                 types.NullValue,
		admission.ParamsVarName:                    lazily(func() *node.Node { return in.params }),
		admission.NamespaceVarName:                 lazily(func() *node.Node { return in.namespace }),
		admission.RequestVarName:                   lazily(in.req.attributes),
		admission.AuthorizerVarName:                r.unknown,
		admission.RequestResourceAuthorizerVarName: r.unknown,
	}
	composition := p.compiler.CreateContext(context.Background())
	variables[admission.VariableVarName] = composition.Variables(variables)
	value, details, err := compiled.Eval(variables)
	if cost := details.ActualCost(); cost != nil {
		*in.budget -= int64(min(*cost, celconfig.RuntimeCELCostBudget)) + composition.GetAndResetCost()
	}
	return evaluation{r, value, err}
}

// failure is a rule that surely denies a request.
type failure struct {
	source  *node.Node
	message string
	at      *inspect.Value
	related []*inspect.Value
}

// run takes what it spends from a budget.
func (p *program) run(req *request, params *node.Node, budget *int64) (failures []failure) {
	in := inputs{req: req, params: params, budget: budget} // the server gives match conditions no namespaceObject
	for _, condition := range p.conditions {
		switch e := p.evaluate(condition.test, in, nil); {
		case e.sawUnknown || e.value == types.False || e.err != nil && p.ignoresErrors:
			return nil
		case e.err != nil:
			failures = append(failures, p.failureOf(condition, in, e))
		}
	}
	if len(failures) > 0 {
		return failures
	}
	in.namespace = req.namespaceObject()
	for _, validation := range p.validations {
		e := p.evaluate(validation.test, in, nil)
		if !e.sawUnknown && e.value != types.True && (e.err == nil || !p.ignoresErrors) {
			failures = append(failures, p.failureOf(validation, in, e))
		}
	}
	return failures
}

func (p *program) failureOf(r rule, in inputs, e evaluation) failure {
	f := failure{source: r.entry.Get("expression"), message: p.messageOf(r, in, e)}
	f.at, f.related = p.narrowed(r, in, e).causes()
	return f
}

// narrowed runs a failed rule again without the items of lists that it also fails without, so that
// the field that it reads last is the one at fault even if it goes through all items first.
func (p *program) narrowed(r rule, in inputs, e evaluation) evaluation {
	const mostRuns = 16
	skipped := map[*node.Node]bool{}
	for range mostRuns {
		item, _ := e.causes()
		for item != nil && !item.IsItem() {
			item = item.Parent
		}
		if item == nil {
			break
		}
		skipped[item.Node] = true
		without := p.evaluate(r.test, in, skipped)
		if without.sawUnknown || without.value == types.True || (without.err == nil) != (e.err == nil) {
			break
		}
		e = without
	}
	return e
}

// messageOf uses no text that may derive from a Secret's value.
func (p *program) messageOf(r rule, in inputs, e evaluation) string {
	source := oneLine(r.entry.Get("expression").Text())
	switch {
	case p.holdsSecret:
		return "it breaks a policy"
	case e.err != nil && e.sawSecret:
		return "the policy's expression ends in an error: " + source
	case e.err != nil:
		return "the policy's expression ends in an error (" + oneLine(e.err.Error()) + "): " + source
	}
	var computed string
	if r.message != nil {
		m := p.evaluate(r.message, in, nil)
		if s, isString := m.value.(types.String); isString && !m.sawUnknown && !m.sawSecret &&
			len(s) <= celconfig.MaxEvaluatedMessageExpressionSizeBytes {
			computed = oneLine(string(s))
		}
	}
	return cmp.Or(computed, oneLine(r.entry.Get("message").TextOrEmpty()), "a policy requires "+source)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
