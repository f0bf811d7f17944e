# What kube-apiserver fills in before it asks a policy, by Go type, besides builtin.WithDefaults. A row
# with FIELD=VALUE holds only for such a value, after the rows above it. "${...}" depends on the cluster.

# These three are no Go types: any resource, one that Flux or Argo CD applies, and a Pod's container.
resource:
  metadata: {uid: &unknown "${...}", creationTimestamp: *unknown, generation: *unknown, managedFields: *unknown}
deployed:
  metadata:
    labels:
      kustomize.toolkit.fluxcd.io/name: *unknown
      kustomize.toolkit.fluxcd.io/namespace: *unknown
      app.kubernetes.io/instance: *unknown
    annotations: {argocd.argoproj.io/tracking-id: *unknown}
container: {volumeMounts: *unknown}

core/v1.Pod:
  spec:
    serviceAccountName: *unknown
    serviceAccount: *unknown
    imagePullSecrets: *unknown
    volumes: *unknown
    tolerations: *unknown
    priority: *unknown
    priorityClassName: *unknown
    preemptionPolicy: *unknown
    overhead: *unknown
core/v1.LimitRangeItem: {default: &open {"${...}": *unknown}, defaultRequest: *open}
core/v1.EndpointPort: {protocol: TCP}
core/v1.ReplicationController: {metadata: {labels: *unknown}, spec: {replicas: 1, selector: *unknown}}
core/v1.Namespace: {spec: {finalizers: [kubernetes]}}
core/v1.PersistentVolume: {metadata: {finalizers: *unknown}}
core/v1.PersistentVolumeClaim:
  apiVersion: *unknown # of a StatefulSet's template
  kind: *unknown
  metadata: {finalizers: *unknown}
  spec: {storageClassName: *unknown}
  status: {phase: Pending}
core/v1.Node: {spec: {taints: *unknown}}

core/v1.ServicePort: {protocol: TCP, nodePort: *unknown}
core/v1.ServiceSpec: {type: ClusterIP, sessionAffinity: None}
core/v1.ServiceSpec sessionAffinity=ClientIP: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}
core/v1.ServiceSpec type=ClusterIP: &addressed
  internalTrafficPolicy: Cluster
  clusterIP: *unknown
  clusterIPs: *unknown
  ipFamilies: *unknown
  ipFamilyPolicy: *unknown
core/v1.ServiceSpec type=NodePort: {externalTrafficPolicy: Cluster}
core/v1.ServiceSpec type=LoadBalancer:
  externalTrafficPolicy: Cluster
  allocateLoadBalancerNodePorts: true
  healthCheckNodePort: *unknown
core/v1.ServiceSpec externalTrafficPolicy=Cluster: *addressed
core/v1.ServiceSpec externalTrafficPolicy=Local: *addressed

apps/v1.DeploymentSpec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600}
apps/v1.DeploymentStrategy: {type: RollingUpdate}
apps/v1.DeploymentStrategy type=RollingUpdate: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
apps/v1.DaemonSet: {metadata: {annotations: {deprecated.daemonset.template.generation: "1"}}}
apps/v1.DaemonSetSpec: {revisionHistoryLimit: 10}
apps/v1.DaemonSetUpdateStrategy: {type: RollingUpdate}
apps/v1.DaemonSetUpdateStrategy type=RollingUpdate: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
apps/v1.ReplicaSetSpec: {replicas: 1}
apps/v1.StatefulSetSpec:
  replicas: 1
  revisionHistoryLimit: 10
  serviceName: ""
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
apps/v1.StatefulSetUpdateStrategy: {type: RollingUpdate}
apps/v1.StatefulSetUpdateStrategy type=RollingUpdate: {rollingUpdate: *unknown}
apps/v1.RollingUpdateStatefulSetStrategy: {partition: 0, maxUnavailable: *unknown}

batch/v1.CronJobSpec: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}
batch/v1.Job:
  spec:
    parallelism: 1
    suspend: false
    manualSelector: false
    podReplacementPolicy: *unknown
    selector: *unknown
    template:
      metadata:
        labels:
          job-name: *unknown
          controller-uid: *unknown
          batch.kubernetes.io/job-name: *unknown
          batch.kubernetes.io/controller-uid: *unknown

autoscaling/v1.HorizontalPodAutoscalerSpec: {minReplicas: 1, targetCPUUtilizationPercentage: *unknown}
autoscaling/v2.HorizontalPodAutoscalerSpec: {minReplicas: 1, metrics: *unknown}
autoscaling/v2.HorizontalPodAutoscalerBehavior: {scaleUp: *open, scaleDown: *open}

networking/v1.IngressSpec: {ingressClassName: *unknown}
networking/v1.IngressClassParametersReference: {scope: Cluster}
networking/v1.NetworkPolicyPort: {protocol: TCP}

rbac/v1.Role: {rules: *unknown}
rbac/v1.ClusterRole: {rules: *unknown}
rbac/v1.Subject kind=User: &rbac {apiGroup: rbac.authorization.k8s.io}
rbac/v1.Subject kind=Group: *rbac

storage/v1.CSIDriverSpec: *open
storage/v1.VolumeAttributesClass: {metadata: {finalizers: *unknown}}
