resources: [../../vendor/base, ../../shared/budget.yaml]
