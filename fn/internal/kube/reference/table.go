package reference

// A rule says where references are.
type rule struct {
	// path is keys joined by "/". A list on the way stands for each of its elements.
	path string
	// read finds the references in what is at the path.
	read func(*finder, any)
}

const (
	rbac      = "rbac.authorization.k8s.io"
	admission = "admissionregistration.k8s.io"
	resource  = "resource.k8s.io"
	storage   = "storage.k8s.io"
)

// rulesFor returns the rules for a built-in kind. The tables are functions so
// that they cost nothing at start-up.
func rulesFor(kind string) []rule {
	switch kind {
	case "Pod":
		return []rule{{"spec", (*finder).podSpec}}
	case "PodTemplate":
		return []rule{{"template/spec", (*finder).podSpec}}
	case "Deployment", "ReplicaSet", "DaemonSet", "Job", "ReplicationController":
		return []rule{{"spec/template/spec", (*finder).podSpec}}
	case "CronJob":
		return []rule{{"spec/jobTemplate/spec/template/spec", (*finder).podSpec}}
	case "StatefulSet":
		return []rule{
			{"spec", field{key: "serviceName", kind: "Service"}.read},
			{"spec/template/spec", (*finder).podSpec},
			{"spec/volumeClaimTemplates/spec", (*finder).claimSpec},
		}
	case "HorizontalPodAutoscaler":
		return []rule{{"spec/scaleTargetRef", (*finder).typed}, {"spec/metrics/object/describedObject", (*finder).typed}}
	case "ServiceAccount":
		return []rule{{"imagePullSecrets", secretName.read}, {"secrets", secretRef.read}}
	case "Secret":
		return []rule{{"metadata/annotations", field{key: "kubernetes.io/service-account.name", kind: "ServiceAccount"}.read}}
	case "Role", "ClusterRole":
		return []rule{{"rules", (*finder).resourceNames}}
	case "RoleBinding", "ClusterRoleBinding":
		return []rule{{"roleRef", (*finder).roleRef}, {"subjects", (*finder).subject}}
	case "Ingress":
		return ingressRules()
	case "IngressClass":
		return []rule{{"spec/parameters", (*finder).typed}}
	case "Endpoints":
		return []rule{{"subsets/addresses/targetRef", (*finder).typed}}
	case "EndpointSlice":
		return []rule{
			{"metadata/labels", field{key: "kubernetes.io/service-name", kind: "Service"}.read},
			{"endpoints/targetRef", (*finder).typed},
		}
	case "PersistentVolumeClaim":
		return []rule{{"spec", (*finder).claimSpec}}
	case "PersistentVolume":
		return persistentVolumeRules()
	case "StorageClass":
		return storageClassRules()
	case "Node":
		return []rule{{"spec/configSource/configMap", field{key: "name", kind: "ConfigMap", namespaceKey: "namespace"}.read}}
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return []rule{{"webhooks/clientConfig/service", calledService.read}}
	case "APIService":
		return []rule{{"spec/service", calledService.read}}
	case "CustomResourceDefinition":
		return []rule{{"spec/conversion/webhook/clientConfig/service", calledService.read}}
	case "ValidatingAdmissionPolicyBinding":
		return []rule{{"spec", field{key: "policyName", group: admission, kind: "ValidatingAdmissionPolicy"}.read}}
	case "MutatingAdmissionPolicyBinding":
		return []rule{{"spec", field{key: "policyName", group: admission, kind: "MutatingAdmissionPolicy"}.read}}
	case "FlowSchema":
		return []rule{
			{"spec/priorityLevelConfiguration", field{key: "name", group: "flowcontrol.apiserver.k8s.io", kind: "PriorityLevelConfiguration"}.read},
			{"spec/rules/subjects/serviceAccount", account.read},
		}
	}
	return nil
}

// Fields that several rules share.
var (
	usedConfigMap = field{key: "name", kind: "ConfigMap", config: true}
	usedSecret    = field{key: "name", kind: "Secret", config: true}
	mountedSecret = field{key: "secretName", kind: "Secret", config: true}
	secretName    = field{key: "name", kind: "Secret"}
	secretRef     = field{key: "name", kind: "Secret", namespaceKey: "namespace"}
	account       = field{key: "name", kind: "ServiceAccount", namespaceKey: "namespace", form: subject}
	calledService = field{key: "name", kind: "Service", namespaceKey: "namespace", form: service, port: "port"}
	injectedCA    = field{key: "cert-manager.io/inject-ca-from", group: "cert-manager.io", kind: "Certificate", form: slashed}
	storageClass  = field{key: "storageClassName", group: storage, kind: "StorageClass"}
)

// secretVolumes are the volume types whose secretRef holds the credentials of their storage.
var secretVolumes = []string{"cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"}

// podRules are for a pod spec, less its containers.
func podRules() []rule {
	rules := []rule{
		{"", field{key: "serviceAccountName", kind: "ServiceAccount"}.read},
		{"", field{key: "serviceAccount", kind: "ServiceAccount"}.read},
		{"", field{key: "priorityClassName", group: "scheduling.k8s.io", kind: "PriorityClass"}.read},
		{"", field{key: "runtimeClassName", group: "node.k8s.io", kind: "RuntimeClass"}.read},
		{"", field{key: "subdomain", kind: "Service", optional: true}.read},
		{"imagePullSecrets", secretName.read},
		{"resourceClaims", field{key: "resourceClaimName", group: resource, kind: "ResourceClaim"}.read},
		{"resourceClaims", field{key: "resourceClaimTemplateName", group: resource, kind: "ResourceClaimTemplate"}.read},
		{"volumes/configMap", usedConfigMap.read},
		{"volumes/secret", mountedSecret.read},
		{"", (*finder).subPaths},
		{"volumes/projected/sources/configMap", usedConfigMap.read},
		{"volumes/projected/sources/secret", usedSecret.read},
		{"volumes/persistentVolumeClaim", field{key: "claimName", kind: "PersistentVolumeClaim"}.read},
		{"volumes/ephemeral/volumeClaimTemplate/spec", (*finder).claimSpec},
		{"volumes/csi/nodePublishSecretRef", secretName.read},
		{"volumes/azureFile", field{key: "secretName", kind: "Secret"}.read},
	}
	for _, volume := range secretVolumes {
		rules = append(rules, rule{"volumes/" + volume + "/secretRef", secretName.read})
	}
	return rules
}

func ingressRules() []rule {
	rules := []rule{
		{"spec", field{key: "ingressClassName", group: "networking.k8s.io", kind: "IngressClass"}.read},
		{"spec/tls", field{key: "secretName", kind: "Secret"}.read},
		{"metadata/annotations", field{key: "cert-manager.io/issuer", group: "cert-manager.io", kind: "Issuer"}.read},
		{"metadata/annotations", field{key: "cert-manager.io/cluster-issuer", group: "cert-manager.io", kind: "ClusterIssuer"}.read},
		{"metadata/annotations", field{key: "nginx.ingress.kubernetes.io/fastcgi-params-configmap", kind: "ConfigMap", form: slashed}.read},
	}
	for _, key := range []string{"ingress.kubernetes.io/auth-secret", "nginx.ingress.kubernetes.io/auth-secret", "nginx.ingress.kubernetes.io/auth-tls-secret"} {
		rules = append(rules, rule{"metadata/annotations", field{key: key, kind: "Secret", form: slashed}.read})
	}
	for _, backend := range []string{"spec/defaultBackend", "spec/backend", "spec/rules/http/paths/backend"} {
		rules = append(rules,
			rule{backend + "/service", field{key: "name", kind: "Service", port: "port"}.read},
			rule{backend, field{key: "serviceName", kind: "Service", port: "servicePort"}.read},
			rule{backend + "/resource", (*finder).typed})
	}
	return rules
}

func persistentVolumeRules() []rule {
	rules := []rule{
		{"spec", storageClass.read},
		{"spec/claimRef", field{key: "name", kind: "PersistentVolumeClaim", namespaceKey: "namespace"}.read},
		{"spec/azureFile", field{key: "secretName", kind: "Secret", namespaceKey: "secretNamespace"}.read},
	}
	for _, volume := range secretVolumes {
		rules = append(rules, rule{"spec/" + volume + "/secretRef", secretRef.read})
	}
	for _, step := range []string{"controllerPublish", "controllerExpand", "nodeStage", "nodePublish", "nodeExpand"} {
		rules = append(rules, rule{"spec/csi/" + step + "SecretRef", secretRef.read})
	}
	return rules
}

func storageClassRules() []rule {
	rules := []rule{{"parameters", field{key: "secretRef", kind: "Secret"}.read}}
	for _, key := range []string{"secretName", "adminSecretName", "userSecretName"} {
		rules = append(rules, rule{"parameters", field{key: key, kind: "Secret", namespaceKey: key + "space"}.read})
	}
	for _, step := range []string{"provisioner", "controller-publish", "controller-expand", "node-stage", "node-publish", "node-expand"} {
		key := "csi.storage.k8s.io/" + step + "-secret-name"
		rules = append(rules, rule{"parameters", field{key: key, kind: "Secret", namespaceKey: key + "space"}.read})
	}
	return rules
}

// kindsOfResource returns the core kinds that an RBAC rule's resource stands for.
func kindsOfResource(name any) []string {
	switch name {
	case "configmaps":
		return []string{"ConfigMap"}
	case "secrets":
		return []string{"Secret"}
	case "persistentvolumes":
		return []string{"PersistentVolume"}
	case "services", "services/proxy":
		return []string{"Service"}
	case "serviceaccounts", "serviceaccounts/token":
		return []string{"ServiceAccount"}
	case "*":
		return []string{"ConfigMap", "Secret", "PersistentVolume"}
	}
	return nil
}
