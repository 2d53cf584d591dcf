import json

print(json.dumps({"bid": 8}))
