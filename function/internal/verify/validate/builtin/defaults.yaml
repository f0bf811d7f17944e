# What kube-apiserver fills in on any cluster, by Go type. defaults.go has what follows from other fields.
core/v1.Pod: {spec: {enableServiceLinks: true}}
core/v1.PodSpec:
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
core/v1.Container: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
core/v1.ContainerPort: {protocol: TCP}
core/v1.Probe: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
core/v1.HTTPGetAction: {path: /, scheme: HTTP}
core/v1.GRPCAction: {service: ""}
core/v1.ObjectFieldSelector: {apiVersion: v1}
core/v1.ResourceFieldSelector: {divisor: "0"}
core/v1.FileKeySelector: {optional: false}

core/v1.ConfigMapVolumeSource: &files {defaultMode: 420}
core/v1.SecretVolumeSource: *files
core/v1.DownwardAPIVolumeSource: *files
core/v1.ProjectedVolumeSource: *files
core/v1.ServiceAccountTokenProjection: {expirationSeconds: 3600}
core/v1.HostPathVolumeSource: {type: ""}
core/v1.AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, readOnly: false, kind: Shared}
core/v1.ISCSIVolumeSource: &iscsi {iscsiInterface: default}
core/v1.ISCSIPersistentVolumeSource: *iscsi
core/v1.RBDVolumeSource: &rbd {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
core/v1.RBDPersistentVolumeSource: *rbd
core/v1.ScaleIOVolumeSource: &scaleIO {storageMode: ThinProvisioned, fsType: xfs}
core/v1.ScaleIOPersistentVolumeSource: *scaleIO

core/v1.PersistentVolumeSpec: {persistentVolumeReclaimPolicy: Retain, volumeMode: Filesystem}
core/v1.PersistentVolumeClaimSpec: {volumeMode: Filesystem}
core/v1.Secret: {type: Opaque}

apps/v1.StatefulSetSpec: {podManagementPolicy: OrderedReady}
batch/v1.Job: {spec: {completionMode: NonIndexed}}
batch/v1.PodFailurePolicyOnPodConditionsPattern: {status: "True"}
rbac/v1.RoleRef: {apiGroup: rbac.authorization.k8s.io}
resource/v1.DeviceToleration: {operator: Equal}
scheduling/v1.PriorityClass: {preemptionPolicy: PreemptLowerPriority}
storage/v1.StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
storage/v1.CSIDriverSpec: {attachRequired: true, volumeLifecycleModes: [Persistent]}
