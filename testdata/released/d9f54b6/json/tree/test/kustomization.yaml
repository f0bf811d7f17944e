resources: [../base]
namespace: test
images:
- {name: ngnix, newTag: "1.28"}
