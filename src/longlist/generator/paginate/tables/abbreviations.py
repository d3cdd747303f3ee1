"""The short forms that offices use in headings. Each stands for one word, and for no other."""

import re

_SHORT = {
    "account": "acct", "address": "addr", "adjustment": "adjmt", "amount": "amt", "approved": "apprvd",
    "authorized": "auth", "average": "avg", "balance": "bal", "beginning": "beg", "building": "bldg",
    "category": "cat", "certificate": "cert", "charge": "chg", "charges": "chgs", "check": "chk",
    "claimant": "clmt", "company": "co", "coverage": "covg", "customer": "cust", "deductible": "ded",
    "department": "dept", "description": "descr", "discount": "disc", "division": "div", "document": "doc",
    "effective": "eff", "employee": "empl", "equipment": "equip", "estimated": "est", "expiration": "expir",
    "extended": "ext", "gallons": "gals", "hours": "hrs", "incurred": "incur", "information": "info",
    "insurance": "ins", "invoice": "inv", "jurisdiction": "juris", "license": "lic", "location": "loc",
    "manager": "mgr", "manufacturer": "mfr", "maximum": "max", "minimum": "min", "number": "no",
    "organization": "org", "original": "orig", "outstanding": "outstdg", "package": "pkg", "paid": "pd",
    "payment": "pmt", "payments": "pmts", "percent": "pct", "premium": "prem", "previous": "prev",
    "procedure": "proc", "purchased": "purch", "quantity": "qty", "quarter": "qtr", "received": "rcvd",
    "reference": "ref", "reported": "rptd", "reserve": "rsv", "responsibility": "resp", "schedule": "sched",
    "service": "svc", "statement": "stmt", "surcharge": "surchg", "taxable": "txbl", "telephone": "tel",
    "total": "tot", "transaction": "trans", "vehicle": "veh", "violations": "viols", "volume": "vol",
    "weight": "wt", "year": "yr", "years": "yrs",
}  # fmt: skip
_WORD = re.compile(r"(?<![&\w])([A-Za-z]+)\b(?!&)\.?")


def abbreviated(heading: str) -> str:
    def short(match: re.Match[str]) -> str:
        word = match[1]
        if not (form := _SHORT.get(word.lower())):
            return match[0]
        return (form.upper() if word.isupper() else form.capitalize() if word.istitle() else form) + "."

    return _WORD.sub(short, heading)
