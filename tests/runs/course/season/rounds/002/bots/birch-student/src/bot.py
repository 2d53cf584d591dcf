import json

print(json.dumps({"bid": 4}))
