package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
)

type actionStep struct {
	Run string
	Env map[string]string
}

func actionSteps() []actionStep {
	text, err := os.ReadFile(top + "/action.yml")
	Expect(err).NotTo(HaveOccurred())
	var action struct {
		Runs struct{ Steps []actionStep }
	}
	Expect(yaml.Unmarshal(text, &action)).To(Succeed())
	return action.Runs.Steps
}

// job is what a run of the action leaves behind.
type job struct {
	status       int
	log, summary string
	outputs      string
}

// runAction runs the action's last step in the folder clone, with the variables that GitHub would set.
func runAction(sh *shell, inputs map[string]string) job {
	steps, temp := actionSteps(), GinkgoT().TempDir()
	step := steps[len(steps)-1]
	actionPath, err := filepath.Abs(top)
	Expect(err).NotTo(HaveOccurred())

	cmd := sh.command("cd clone && " + step.Run)
	cmd.Env = append(cmd.Env, "GITHUB_ACTION_PATH="+actionPath, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+temp+"/summary", "GITHUB_OUTPUT="+temp+"/outputs")
	for name, expression := range step.Env {
		input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ "), " }}")
		input = strings.TrimPrefix(strings.TrimPrefix(input, "inputs."), "github.event.")
		cmd.Env = append(cmd.Env, name+"="+inputs[input])
	}
	log, _ := cmd.CombinedOutput()
	summary, _ := os.ReadFile(temp + "/summary") // neither is written without a base
	outputs, _ := os.ReadFile(temp + "/outputs")
	return job{status: cmd.ProcessState.ExitCode(), log: string(log), summary: string(summary), outputs: string(outputs)}
}

var _ = Describe("the GitHub action", func() {
	var (
		sh   *shell
		base string
	)
	mustRun := func(line string) string {
		var output bytes.Buffer
		sh.run(line, &output, &output)
		Expect(sh.status).To(BeZero(), output.String())
		return strings.TrimSpace(output.String())
	}

	// The clone is as a job gets it: one commit deep. That commit changes app, and old was broken before.
	BeforeEach(func() {
		if program := missing([]string{"git", "bash"}); program != "" {
			Skip(program + " is not installed")
		}
		sh = newShell()
		sh.write("origin/my app/kustomization.yaml", []byte("configMapGenerator: [{name: settings, literals: [LOG=info]}]\n"))
		sh.write("origin/old/kustomization.yaml", []byte("resources: [gone.yaml]\n"))
		base = mustRun("cd origin && git init -q && git add . && git commit -qm base && git rev-parse HEAD")
		sh.write("origin/my app/kustomization.yaml", []byte("configMapGenerator: [{name: settings, literals: [LOG=debug]}]\n"))
		mustRun(`git -C origin commit -qam change && git clone -q --depth=1 "file://$PWD/origin" clone`)
	})

	It("fetches the base, passes over old problems and shows the diff", func() {
		ran := runAction(sh, map[string]string{"base": base})
		Expect(ran.status).To(BeZero(), ran.log)
		Expect(ran.summary).To(ContainSubstring("debug"))
		Expect(os.ReadFile(strings.TrimSpace(strings.TrimPrefix(ran.outputs, "diff-file=")))).To(BeEquivalentTo(ran.summary))
	})

	It("fails for a new problem, and still shows the diff", func() {
		sh.write("clone/new/kustomization.yaml", []byte("resources: []\nimages: [{name: none, newTag: v2}]\n"))
		ran := runAction(sh, map[string]string{"base": base, "flags": "--offline\n--strict\n"})
		Expect(ran.status).To(Equal(1))
		Expect(ran.log).To(ContainSubstring("::error title=image-unmatched,file=new/kustomization.yaml,line=2"))
		Expect(ran.summary).To(ContainSubstring("debug"))
	})

	It("does not blame a pull request for what reached main after its event", func() {
		head := mustRun("git -C origin rev-parse HEAD")
		mustRun("git -C origin checkout -qb merged " + base)
		sh.write("origin/other/kustomization.yaml", []byte("resources: [absent.yaml]\n"))
		mustRun("(cd origin && git add . && git commit -qm other && git merge -qm merge " + head + ")")
		mustRun(`rm -rf clone && git clone -q --depth=1 "file://$PWD/origin" clone`)
		event := map[string]string{"base": base, "pull_request.base.sha": base, "pull_request.head.sha": head}
		ran := runAction(sh, event)
		Expect(ran.status).To(BeZero(), ran.log)
		Expect(ran.summary).To(And(ContainSubstring("debug"), Not(ContainSubstring("other"))))

		event["base"] = head // a base that the workflow chose stands
		Expect(runAction(sh, event).log).To(ContainSubstring("absent.yaml"))
	})

	It("reports every problem where there is no base", func() {
		ran := runAction(sh, nil)
		Expect(ran.status).To(Equal(1))
		Expect(ran.log).To(ContainSubstring("::error title=file-missing,file=old/kustomization.yaml"))
		Expect(ran.outputs).To(BeEmpty())
	})

	It("fails if the base cannot be fetched", func() {
		Expect(runAction(sh, map[string]string{"base": "no-such-branch"}).status).NotTo(BeZero())
	})

	It("takes each line of an input as one argument, and as text", func() {
		Expect(runAction(sh, map[string]string{"paths": "my app\r\n\n"}).status).To(BeZero())
		ran := runAction(sh, map[string]string{"paths": "$(echo my app)\n--help"})
		Expect(ran.log).To(ContainSubstring("$(echo my app) does not exist"))
		Expect(ran.log).To(ContainSubstring("--help does not exist"))
		for _, step := range actionSteps() {
			Expect(step.Run).NotTo(ContainSubstring("${{"))
		}
	})
})
