import json

print(json.dumps({"bid": 5}))
