resources:
- ../../base
namespace: staging
