# Where nothing gives a type, a variable has the quotes that its patch gave it
apiVersion: release-fn.dev/v1alpha1
kind: Release
metadata: {name: case}
mutations:
- type: strategicMergePatch
  inline: |
    spec:
      values:
        count: ${COUNT}
        room: "${ROOM}"
