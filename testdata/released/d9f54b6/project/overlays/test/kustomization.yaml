resources: ["*-account.yaml"]
