package function_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/laminate-fn/laminate/function"
)

func ExampleBuild() {
	files := fstest.MapFS{
		"base/kustomization.yaml": {Data: []byte("resources: [account.yaml]\n")},
		"base/account.yaml":       {Data: []byte("{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}\n")},
		"prod/kustomization.yaml": {Data: []byte("resources: [../base]\nnamespace: prod\nimages: [{name: nginx, newTag: stable}]\n")},
	}
	output, err := function.Build(context.Background(), files, "prod", function.BuildOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range output.Results {
		fmt.Printf("%s:%d: %s %s\n", result.File, result.Line, result.Severity, result.Code)
	}
	for _, resource := range output.Resources {
		fmt.Printf("---\n%s", resource.YAML)
	}
	// Output:
	// prod/kustomization.yaml:3: warning image-unmatched
	// ---
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: web
	//   namespace: prod
}
