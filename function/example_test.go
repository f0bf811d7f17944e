package function_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/laminate-fn/laminate/function"
)

const resourceList = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
functionConfig:
  apiVersion: v1
  kind: ConfigMap
  data:
    namePrefix: prod-
`

func ExampleProcessor() {
	streams := &kio.ByteReadWriter{Reader: strings.NewReader(resourceList), Writer: os.Stdout, NoWrap: true}
	if err := framework.Execute(function.Processor{}, streams); err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: v1
	// kind: ServiceAccount
	// metadata:
	//   name: prod-web
}

func ExampleProcessor_ForKpt() {
	list, err := fn.ParseResourceList([]byte(resourceList))
	if err != nil {
		log.Fatal(err)
	}
	describe := fn.ResourceListProcessorFunc(func(list *fn.ResourceList) (bool, error) {
		for _, item := range list.Items {
			fmt.Println(item.GetKind(), item.GetName())
		}
		return true, nil
	})
	if ok, err := fn.Chain(function.Processor{}.ForKpt(), describe).Process(list); !ok || err != nil {
		log.Fatal(list.Results, err)
	}
	// Output: ServiceAccount prod-web
}
