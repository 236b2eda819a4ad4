// Package kpt offers release-fn to functions written with kpt's Go SDK. It is
// apart from package fn so that other programs do not build the SDK.
package kpt

import (
	"errors"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
)

// Processor adapts an fn.Processor, or the Processor of an fn.Plan, to the SDK. A run that
// fails leaves the items as they were, adds the results that say why, and reports false.
// The error is for other causes, such as the end of the context.
func Processor(p framework.ResourceListProcessor) sdk.ResourceListProcessor {
	return sdk.ResourceListProcessorFunc(func(list *sdk.ResourceList) (bool, error) {
		var inner framework.ResourceList
		if list.FunctionConfig != nil && !list.FunctionConfig.IsEmpty() {
			inner.FunctionConfig = list.FunctionConfig.CopyToResourceNode()
		}
		for _, item := range list.Items {
			inner.Items = append(inner.Items, item.CopyToResourceNode())
		}
		err := p.Process(&inner)
		for _, result := range inner.Results {
			list.Results = append(list.Results, convert(result))
		}
		if _, inResults := errors.AsType[framework.Results](err); inResults {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		list.Items = sdk.MoveToKubeObjects(inner.Items)
		return true, nil
	})
}

func convert(r *framework.Result) *sdk.Result {
	result := &sdk.Result{Message: r.Message, Severity: sdk.Severity(r.Severity), Tags: r.Tags}
	if r.ResourceRef != nil {
		ref := r.ResourceRef
		result.ResourceRef = &sdk.ResourceRef{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
	}
	if r.Field != nil {
		result.Field = &sdk.Field{Path: r.Field.Path}
	}
	if r.File != nil {
		result.File = &sdk.File{Path: r.File.Path, Index: r.File.Index}
	}
	return result
}
